"""Answers as they reach a terminal, a CSV file and a notebook."""

import io

import polars as pl
import pytest
from squad_table import edited, imported, squad_table

LONG = {"Player": "Pierre-Emerick <b>Vandersloot", "Team": "Borussia Mönchenhausen Wanderers"}


@pytest.fixture
def dataset(cli):
    return imported(cli.workspace, edited(squad_table(60), "Made Up001", **LONG))


def test_a_club_lists_its_players(cli, dataset):
    for asked in (["--team", "monchenhausen"], ["monchenhausen"]):
        assert cli("players", *asked, "--format", "csv").rows()["player"].to_list() == [LONG["Player"]]
    assert "no club" in cli("players", "--team", "Atlantis").err


def test_successors_fit_120_columns_with_whole_names(cli, dataset):
    printed = cli("replace", "Made Up002", "--top", 60, "--position", "any", "--beyond-reach").out
    assert max(map(len, printed.splitlines()[1:])) <= 120
    assert all(word in printed for word in [*LONG["Player"].split(), "Mönchenhausen", "minutes"])


def test_an_edit_of_a_shortlist_prints_one_line(cli, dataset):
    cli("shortlist", "save", "nine", "Made Up002", "--top", 3)
    him = cli.workspace.shortlists.show("nine").rows["player"][0]
    for edit in (["note", "nine", him, "Quick"], ["remove", "nine", him], ["restore", "nine", him]):
        run = cli("shortlist", *edit)
        assert (run.out + run.err).count("\n") == 1 and him in run.out
    assert cli("shortlist", "note", "nine", him, "Slow", "--format", "csv").rows().height == 3


def test_rows_go_to_csv_and_an_answer_to_a_notebook(dataset):
    answer = dataset.similar("Made Up002", top=60, position="any")
    written = pl.read_csv(io.StringIO(answer.rows.write_csv()))
    assert written["gaps"].fill_null("").to_list() == ["; ".join(gaps) for gaps in answer.rows["gaps"]]
    assert "teams" in dataset.players().write_csv()
    page = dataset.similar("Vandersloot")._repr_html_()
    assert "<table" in page and "&lt;b&gt;Vandersloot" in page and "<b>" not in page


def test_a_projection_leads_with_level_and_chance_and_fits_a_screen(cli, dataset):
    first, *rest = cli("project", "Made Up002").out.partition("The most alike")[0].splitlines()
    assert first.startswith("Expect level") and "Chance that he is a regular" in first
    assert len(rest) <= 22
