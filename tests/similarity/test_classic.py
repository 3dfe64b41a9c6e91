"""The two published recommenders, against their authors' results and against other libraries."""

import numpy as np
import polars as pl
import pytest
from minisom import MiniSom
from scipy.spatial.distance import braycurtis, cdist, cosine
from squad_table import METRICS, imported, squad_table

from scoutline.models.similarity import som
from scoutline.models.similarity.kmeans import fit_kmeans
from scoutline.models.similarity.ranking import nearest

MODRIC = ["André Horta", "Frenkie de Jong", "Luis Alberto", "Rodrigo De Paul", "Tom Cairney"]
MODRIC += ["Ivan Rakitić", "Kenneth Taylor", "Toni Kroos", "Orkun Kökçü", "Pedri"]
LEWANDOWSKI = ["Lautaro Martínez", "Loïs Openda", "Edin Džeko", "Gonçalo Ramos"]


@pytest.fixture
def published(real_data):
    folder = real_data / "fbref/seven-leagues-2022-23-expected"
    return (pl.read_csv(folder / name, infer_schema_length=None) for name in ("df.csv.gz", "final_df.csv.gz"))


def blobs(count):
    rng = np.random.default_rng(0)
    kinds = np.arange(600) % count
    return rng.normal(0, 6, (count, 8))[kinds] + rng.normal(size=(600, 8)), kinds


def test_the_distance_is_scipys():
    left, right = np.random.default_rng(0).normal(size=(2, 20, 7))
    assert som.cosine_plus_bray_curtis(left, right) == pytest.approx(
        cdist(left, right, "cosine") + cdist(left, right, "braycurtis")
    )


def test_the_map_fits_as_well_as_minisoms():
    def distance(vector, weights):
        return np.array(
            [[cosine(vector, unit) + braycurtis(vector, unit) for unit in row] for row in weights]
        )

    rates = squad_table(600).select(pl.col(METRICS) / pl.col("Minutes")).to_numpy()
    vectors, _ = som.component_scores(rates, np.ones(600, bool))
    theirs = MiniSom(2, 3, vectors.shape[1], sigma=0.8, activation_distance=distance, random_seed=0)
    theirs.train(vectors, 1500, random_order=True)
    ours = som.train_map(vectors, (2, 3), seed=0)
    assert som.map_errors(ours, vectors)[0] <= 1.1 * som.map_errors(theirs.get_weights(), vectors)[0]


def test_the_elbow_finds_planted_groups():
    values, kinds = blobs(4)
    clusters = fit_kmeans(values, np.ones(600, bool), None, scaled=False, seed=0).clusters
    assert len(set(clusters)) == len(set(zip(clusters, kinds, strict=True))) == 4


def test_position_columns():
    columns = som.position_columns(pl.Series([["FW"], ["MF", "FW"], ["LB", "CB"]]))
    assert columns.tolist() == [[3, 0, 0], [1, 2, 0], [0, 0, 3]]


def test_the_components_are_the_authors(published):
    table, final = published
    values = table.select(pl.selectors.numeric()).drop("Age", "Born", "MP_Playing").to_numpy()
    scores, _ = som.component_scores(values, np.ones(len(values), bool))
    expected = final.select(pl.col(r"^x\d+$")).to_numpy()
    assert scores.shape == expected.shape == (2516, 42)
    assert np.abs(scores * np.sign((scores * expected).sum(axis=0)) - expected).max() < 1e-8


@pytest.mark.parametrize(
    ("player", "expected", "first"),
    [("Luka Modrić", MODRIC, 0.5216), ("Robert Lewandowski", LEWANDOWSKI, 0.4169)],
)
def test_his_vectors_give_his_lists(published, player, expected, first):
    _, final = published
    vectors = final.select(pl.col(r"^x\d+$"), "FW", "MF", "DF").to_numpy()
    space = som.SomSpace(vectors, final["Cluster"].to_numpy(), np.empty(0), np.empty(0))
    rows, distances = nearest(
        space, np.flatnonzero(final["Player"] == player), np.arange(final.height), len(expected)
    )
    assert final["Player"][rows[0]].to_list() == expected
    assert distances[0, 0] == pytest.approx(first, abs=1e-4)


def test_his_raw_files_give_most_of_his_lists(real_data, cli):
    assert cli("import", real_data / "fbref/seven-leagues-2022-23", "--dataset", "seven").code == 0
    for player, expected in (("modric", MODRIC), ("lewandowski", LEWANDOWSKI)):
        found = cli("similar", player, "--method", "som", "--format", "csv").rows()["player"]
        assert 2 * len(set(found) & set(expected)) >= len(expected)


def test_lewandowskis_cluster_holds_the_studys_strikers(fifa):
    named = [
        "P. Aubameyang",
        "R. Lukaku",
        "H. Kane",
        "M. Icardi",
        "E. Hazard",
        "J. Iličić",
        "E. Džeko",
        "C. Immobile",
    ]
    rows = fifa.clusters(method="kmeans", k=6).rows
    his = rows.filter(player_id="sofifa:188545")["cluster"][0]
    assert set(named) <= set(rows.filter(cluster=his)["player"])
    answer = fifa.similar("sofifa:188545", method="kmeans", k=6, top=14)
    labels = {text.get_text() for text in answer.figure().axes[0].texts}
    assert labels == {"R. Lewandowski", *answer.rows["player"]} and len(labels) == 15


@pytest.mark.parametrize("method", ["som", "kmeans"])
def test_groups_are_described_in_words(cli, tmp_path, method):
    answer = imported(cli.workspace, squad_table()).clusters(method=method, k=4, grid=(2, 2))
    strikers = answer.rows.filter(position="ST")["cluster"].mode()[0]
    assert "shots" in answer.details["The groups"].filter(cluster=strikers)["high"][0]
    answer.plot(tmp_path / "clusters.png")
    assert (tmp_path / "clusters.png").read_bytes().startswith(b"\x89PNG")


def test_kmeans_on_a_sample_places_every_row_of_a_large_table():
    chance = np.random.default_rng(0)
    kinds = np.sort(chance.integers(3, size=30_000))
    values = 10 * np.eye(3)[kinds] + chance.normal(size=(len(kinds), 3))
    clusters = fit_kmeans(values, np.ones(len(kinds), bool), 3, scaled=False, seed=0).clusters
    assert len(set(clusters)) == len(set(zip(clusters, kinds, strict=True))) == 3
