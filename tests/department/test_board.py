import random

import polars as pl
import pytest
from squad_table import edited, imported

from scoutline import InputError, Workspace

TERMS = ["stage", "rank", "player", "dataset", "position", "owner", "asking_price", "wage", "note"]


def test_the_order_is_that_of_a_plain_list(cli):
    board, chance = cli.workspace.board, random.Random(0)
    truth = {"Longlist": [f"Man {n}x" for n in range(6)], "Watching": []}
    for name in truth["Longlist"]:
        board.add(name, new=True)
    for _ in range(30):
        name, stage, rank = f"Man {chance.randrange(6)}x", chance.choice(list(truth)), chance.randint(1, 7)
        next(names for names in truth.values() if name in names).remove(name)
        truth[stage].insert(rank - 1, name)
        board.edit(name, stage=stage, rank=rank)
        board.remove(other := f"Man {chance.randrange(6)}x"), board.restore(other)
        expected = [(stage, n, name) for stage in truth for n, name in enumerate(truth[stage], 1)]
        assert board().rows["stage", "rank", "player"].rows() == expected


def test_every_change_is_in_the_history(cli, club):
    for command in (
        ["add", "oakwood", "--owner", "Ana", "--asking-price", "4.5m"],
        ["stages", "--stage", "watching", "--rename", "Seen live"],
        ["edit", "oakwood", "--stage", "seen live", "--asking-price", "free", "--owner", ""],
        ["remove", "oakwood"],
        ["restore", "oakwood"],
    ):
        assert cli("board", *command).code == 0
    assert club.board.history().rows["change", "was", "now"].rows()[::-1] == [
        ("added", None, "Longlist"),
        ("owner", None, "Ana"),
        ("asking price", None, "€4,500,000"),
        ("stage 'Seen live': name", "Watching", "Seen live"),
        ("stage", "Longlist", "Seen live"),
        ("owner", "Ana", None),
        ("asking price", "€4,500,000", "free"),
        ("removed", None, None),
        ("put back", None, None),
    ]
    for command in (["add", "David Oakwood"], ["stages", "--stage", "Seen live", "--remove"]):
        assert cli("board", *command).code == 2


def test_a_man_whom_the_data_lacks_is_linked_later_with_his_reports(club):
    club.board.add("Davy from the trial", new=True, team="Parkside", wage="2k")
    club.reports.add("Davy from the trial", "Raw")
    club.reports.add("oakwood", "Quick")
    club.board.link("davy", "Made Up010")  # A slip, which the next line corrects.
    club.board.link("davy", "oakwood")
    [row] = club.board().rows.to_dicts()
    assert (row["player"], row["wage"], row["reports"], row["changes"]) == ("David Oakwood", 2000, 2, [])
    assert club.reports("Made Up010").rows.is_empty()
    with pytest.raises(InputError, match="already"):
        club.board.add("oakwood")


def test_after_an_import_it_says_what_has_changed(club, table):
    table = table.with_columns(pl.lit("2026-06-30").alias("Contract expires"))
    imported(club, table)
    for name in ("oakwood", "Made Up011", "Made Up000"):
        club.board.add(name)
    before = dict(club.view().full_profiles["player", "level"].rows())
    moved = {"Team": "Club 9", "Market value": 9e6, "Contract expires": "2029-06-30"}
    better = {"Goals": 60, "Shots": 250, "Minutes": 3400}
    imported(club, edited(edited(table, "David Oakwood", **moved), "Made Up000", **better))
    changes = dict(club.board().rows["player", "changes"].rows())
    assert {"Known price €6m → €9m", "Club Club 5 → Club 9", "Contract Jun 2026 → Jun 2029"} <= set(
        changes["David Oakwood"]
    )
    for name, said in changes.items():
        was, now = before[name], club.view().find(name, full=True)["level"]
        assert (f"Level {was:.0f} → {now:.0f}" in said) == (abs(now - was) >= 1)
    assert len(changes["Made Up000"]) == 1
    club.board.seen()
    assert not club.board().details and "€6m → €9m" in club.board.history("oakwood").rows["now"][0]
    club.remove("squad")
    assert club.board().rows["player"].to_list() == list(changes)


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_export_comes_back_whole(club, table, tmp_path, kind):
    club.board.stages(add="Bid made")
    club.board.add("oakwood", stage="bid made", asking_price="1.25m", wage="12k", owner="=Ana", note="a\nb")
    club.board.add("{=1+1}", new=True, stage="bid made", rank=1, asking_price="free")
    club.board.export(path := tmp_path / f"board.{kind}")
    assert club.board.import_sheet(path).rows.row(0) == (0, 0)
    imported(other := Workspace(tmp_path / "other"), table)
    other.board.import_sheet(path)
    assert other.board().rows[TERMS].rows() == club.board().rows[TERMS].rows()


def test_a_departments_own_sheet_comes_in_whole_or_not_at_all(cli, club, tmp_path):
    lines = ["Player,Status,Priority,Fee (€m),Annual salary,Agent", "Made Up010,Watching,2,TBC,,"]
    lines += ["David Oakwood,Watching,1,4.5,520k,Smith", "Total,,,4.5,,"]
    (path := tmp_path / "ours.csv").write_text("\n".join([*lines, ",Watching,3,1,,"]), "utf-8")
    assert "row 5" in cli("board", "import", path).err and club.board().rows.is_empty()
    path.write_text("\n".join(lines), "utf-8")
    assert cli("board", "import", path).code == 0
    assert club.board().rows["player", "asking_price", "wage", "note"].rows() == [
        ("David Oakwood", 4.5e6, 10_000, "Agent: Smith"),
        ("Made Up010", None, None, "Fee (€m): TBC"),
    ]
