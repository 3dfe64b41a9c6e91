"""A dataset is the list of its imports, whatever was removed, relabelled or undone on the way."""

import random

import polars as pl
import pytest
from events import made_up as m
from made_up_exports import HIM, export, later, shots
from polars.testing import assert_frame_equal
from squad_table import edited

from scoutline import InputError, Workspace

OTHER_NAME = pl.col("Player").str.replace("Made Up", "Other Man")
TRANSFERMARKT = "player_id,name,date_of_birth,country_of_citizenship\n7,Made Up000,2005-09-01,Norway\n"


def written(folder, frames):
    for number, rows in enumerate(frames):
        rows.write_csv(path := folder / f"file {number}.csv")
        yield path


def tables(folder):
    strangers = export(12).with_columns(OTHER_NAME, pl.col("Team") + " B")
    moved = edited(later(export(20), 2), HIM, Team="Club 1")
    this = written(
        folder, [export(20), later(export(22)).tail(20), moved, export(8), strangers, export(20, 1)]
    )
    labels = [{"season": "2023/24", "competition": "Topliga"}] * 5 + [{"season": "2022/23"}]
    pool = list(zip(this, labels, strict=True))
    return [*pool, (pool[0][0], {"season": "2021/22"})]


def shot_tables(folder):
    frames = [shots(), shots().with_columns(pl.col("x") - 1).tail(38), shots(1), shots().head(5)]
    return [(path, {"season": season}) for path in written(folder, frames) for season in ("2023", "2024")]


def events(folder):
    def week(shooter, *numbers):
        matches = [m.Wyscout(n).add(m.SHOT, shooter, at=[(88, 50)]) for n in numbers]
        return m.write_wyscout(folder / f"week-{shooter}", *matches), {}

    return [week(9, 1, 2), week(8, 2, 3), week(7, 4), week(6, 1)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("files", [tables, shot_tables, events])
def test_any_history_equals_a_fresh_import_of_what_survives(tmp_path, files, seed):
    chance, pool, workspace = random.Random(seed), files(tmp_path), Workspace(tmp_path / "ws")
    states = [[]]  # The surviving files after each change that has not been undone.
    for step in range(14):
        now, action = states[-1], chance.choice(["import"] * 3 + ["remove", "undo"])
        if action == "undo" and len(states) > 1:
            workspace.undo("d")
            states.pop()
        elif action == "remove" and now:
            place = chance.randrange(len(now))
            workspace.imports("d", remove=workspace.imports("d").rows["import_id"][place])
            states.append(now[:place] + now[place + 1 :])
        else:
            path, labels = file = chance.choice([file for file in pool if [file] != now[-1:]])
            workspace.import_files(path, "d", **labels)
            states.append([*now, file])
        assert ("d" in workspace.store.names()) == bool(states[-1])
        if states[-1] and step % 4 == 1:
            for path, labels in states[-1]:
                workspace.import_files(path, f"fresh {step}", **labels)
            ours, fresh = workspace.dataset("d"), workspace.dataset(f"fresh {step}")
            assert_frame_equal(ours.profiles, fresh.profiles)
            assert_frame_equal(ours.match_table, fresh.match_table)


def test_a_wrong_file_is_listed_undone_and_removed(cli, bring):
    def listed(*options):
        return cli("imports", *options, "--format", "csv").rows()

    before = bring(export(), "Topliga 2023-24.csv").profiles
    strangers = export(12).with_columns(OTHER_NAME)
    bring(strangers, "Other 2023-24.csv")
    assert listed()["import_id", "files", "season", "competition", "rows"].rows() == [
        (1, "Topliga 2023-24.csv", "2023/24", "Topliga", 40),
        (2, "Other 2023-24.csv", "2023/24", "Other", 12),
    ]
    assert "Undid importing Other 2023-24.csv" in cli("undo").err
    assert_frame_equal(cli.workspace.dataset().profiles, before)

    assert cli("imports", "--remove", 2).code == 2
    assert "holds nothing" in cli("imports", "--remove", 1).err
    assert cli.workspace.datasets().is_empty()
    cli("undo")
    assert_frame_equal(cli.workspace.dataset().profiles, before)


@pytest.mark.parametrize("files", [tables, shot_tables, events])
def test_relabelling_equals_importing_with_those_labels(cli, tmp_path, files):
    path, labels = files(tmp_path)[0]
    cli.workspace.import_files(path, "d", **labels)
    cli.workspace.import_files(path, "right", season="2019/20", competition="Second")
    cli("imports", "--dataset", "d", "--relabel", 1, "--season", "2019-20", "--competition", "Second")
    ours, right = cli.workspace.dataset("d"), cli.workspace.dataset("right")
    assert set(ours.profiles["season", "competition"].rows()) == {("2019/20", "Second")}
    assert_frame_equal(ours.profiles, right.profiles)
    if ours.kind != "tables":
        assert set(ours.xg.shot_table["season"]) == {"2019/20"}


def test_prices_are_imports_too(bring, tmp_path):
    def values():
        return data.profiles.filter(player=HIM).sort("season")["value"].to_list()

    bring(export().drop("Market value"), season="2022/23")
    data = bring(export(luck=1).drop("Market value"), season="2023/24")
    for value in ("4m", "40m"):
        (sheet := tmp_path / "prices.csv").write_text(f"Player,Value\n{HIM},{value}\n")
        data.link(sheet)
    assert values() == [None, 40e6]
    assert data.imports(remove=4).rows["kind"].to_list() == ["tables", "tables", "prices"]
    assert values() == [None, 4e6]
    data.imports(relabel=3, season="2022/23")
    assert values()[0] == 4e6
    data.undo()
    data.undo()
    assert values() == [None, 40e6]


def test_transfermarkts_files_are_never_a_dataset(cli, bring, tmp_path):
    (players := tmp_path / "players.csv").write_text(TRANSFERMARKT)
    assert "Transfermarkt's prices" in cli("import", players, "--dataset", "players").err
    bring(export(), season="2023/24")
    assert cli("import", players, "--dataset", "d").code == 0
    assert cli.workspace.imports().rows["kind"].to_list() == ["tables", "prices"]
    assert cli.workspace.dataset().profiles.height == 40


def test_a_renamed_dataset_keeps_its_lists_and_its_undo(cli, bring):
    bring(export(), dataset="taken")
    bring(export())
    bring(later(export()))
    cli.workspace.shortlists.save("nine", HIM, "d")
    with pytest.raises(InputError, match="already a dataset"):
        cli.workspace.rename("d", "Taken")
    assert cli("rename", "d", "Topliga").code == 0
    assert cli.workspace.store.names() == ["Topliga", "taken"]
    assert cli.workspace.undo("Topliga").rows.height == 1
    assert cli.workspace.shortlists.refresh("nine").rows.height
    assert "until it is imported again: nine" in cli("remove", "Topliga").err
