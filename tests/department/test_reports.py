from datetime import date

import openpyxl
import polars as pl
import pytest
from squad_table import edited, imported

from scoutline import InputError, Workspace
from scoutline.store.accounts import User

SAID = ["player", "author", "date", "match", "grade", "recommendation", "text", "links"]
TRAPS = ["=1+1", "{=1+1}", "<r>x</r>", "<b>x</b>", "+44 20", "見た。良い選手"]


def test_a_report_follows_him_across_imports_and_datasets(club, table):
    born = {"Birth year": 2024 - pl.col("Age"), "Nationality": pl.lit("England")}
    club.remove("squad")
    imported(club, table.with_columns(**born))
    club.reports.add("oakwood", "Quick", grade=8, links=["www.example.com/clip"], date="2024-03-01")
    club.rename("squad", "first")
    # Another provider: an initial, and another club's name. Then a namesake, ten years older.
    imported(
        club, edited(table, "David Oakwood", Player="D. Oakwood", Team="FC 5").with_columns(**born), "other"
    )
    imported(club, edited(table, "David Oakwood", Age=33, Team="Far Away").with_columns(**born), "third")
    club.remove("first")
    [row] = club.reports("oakwood", "other").rows.to_dicts()
    assert (row["player"], row["date"], row["text"]) == ("D. Oakwood", date(2024, 3, 1), "Quick")
    assert row["links"] == ["https://www.example.com/clip"]
    assert club.reports("oakwood", "third").rows.is_empty()
    club.reports.add("oakwood", "Seen again", dataset="other")
    imported(club, table.reverse().with_columns(**born), "again", "2024/25")
    assert club.reports("David Oakwood", "again").rows["text"].to_list() == ["Seen again", "Quick"]


def test_a_disagreement_with_the_model_is_pointed_out(club):
    strikers = club.view().full_profiles.filter(position="ST").sort("level")["player_id"]
    for him, grade in ((strikers[0], 9), (strikers[-1], 3), (strikers[1], 3), (strikers[-2], 9)):
        club.reports.add(him, grade=grade)
    said = [club.reports(strikers[n]).note_of("disagreement") for n in (0, -1, 1, -2)]
    assert "weakest third" in said[0] and "best third" in said[1] and said[2:] == ["", ""]
    for author, day, word in (("Ana", 1, "pass"), ("Ana", 2, "sign"), ("Bo", 1, "pass")):
        club.reports.add(strikers[10], recommendation=word, author=author, date=f"2024-03-0{day}")
    assert "Ana would sign him, and Bo would pass" in club.reports(strikers[10]).note_of("disagreement")


def test_mistakes_are_refused_and_a_resent_report_is_kept_once(cli, club):
    for options in (["--grade", 11], ["--text", "x", "--link", "javascript:alert(1)"], ["--date", "x"], []):
        assert cli("reports", "add", "oakwood", *options).code == 2
    assert "--new" in cli("reports", "add", "David Oakwod", "--grade", 5).err
    for _ in range(2):
        assert cli("reports", "add", "oakwood", "--grade", 7, "--token", "once").code == 0
    assert cli("reports", "list", "--format", "csv").rows()["grade"].to_list() == [7]


def test_only_its_author_changes_a_report_and_nothing_is_lost(club):
    ana, bo = (club.acting_as(User(name, "scout", name)).reports for name in ("Ana", "Bo"))
    ana.add("oakwood", "First thoughts", match="A v B", author="Bo")
    for attempt in (lambda: bo.edit(1, text="Mine"), lambda: bo.remove(1)):
        with pytest.raises(InputError, match="Only its author"):
            attempt()
    ana.edit(1, text="Second thoughts", match="")
    assert ana.remove(1) and club.reports().rows.is_empty()
    assert ana.restore(1).rows["author", "text", "match"].row(0) == ("Ana", "Second thoughts", None)
    assert "First thoughts" in club.board.history().rows["was"]


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_export_comes_back_whole_and_stays_text(club, table, tmp_path, kind):
    for number, text in enumerate(TRAPS):
        links = ["https://example.com/a", "https://example.com/b"]
        club.reports.add("oakwood", text, grade=1.5 + number / 2, author=text, match=text, links=links)
    club.reports.add("=Nobody", "Two\nlines", new=True, recommendation="pass")
    club.reports.export(path := tmp_path / f"reports.{kind}")
    if kind == "xlsx":
        cells = [cell for row in openpyxl.load_workbook(path).active for cell in row]
        assert all(cell.data_type != "f" for cell in cells) and set(TRAPS) <= {cell.value for cell in cells}
    assert club.reports.import_sheet(path).rows["imported"][0] == 0
    imported(other := Workspace(tmp_path / "other"), table)
    other.reports.import_sheet(path)
    assert sorted(other.reports().rows[SAID].rows()) == sorted(club.reports().rows[SAID].rows())


def test_a_departments_own_sheet(cli, club, tmp_path):
    lines = [
        "Scouting 2024;;;;;;",
        "Name;Club;Scout;Date;Rating;Verdict;Comments;Foot",
        "David Oakwood;Club 5;Ana;13/03/2024;4,5;Buy;Très rapide;Left",
        "David Oakwood;Elsewhere;Bo;01/04/2024;B+;Loan?;;",
    ]
    (path := tmp_path / "ours.csv").write_text("\r\n".join(lines), "cp1252")
    assert "--out-of" in cli("reports", "import", path).err and club.reports().rows.is_empty()
    assert cli("reports", "import", path, "--out-of", 5).code == 0
    assert club.reports().rows["dataset", "date", "grade", "recommendation", "text"].rows() == [
        (None, date(2024, 4, 1), 7.5, None, "Recommendation: Loan?"),
        ("squad", date(2024, 3, 13), 9.0, "sign", "Très rapide\nFoot: Left"),
    ]


def test_a_report_on_the_wrong_man_is_moved_and_the_move_undone(club):
    number = club.reports.add("Made Up001", "Quick.", grade=7).rows["report_id"][0]
    club.reports.edit(number, move_to="Made Up002")
    assert club.reports("Made Up002").rows["text", "grade"].rows() == [("Quick.", 7)]
    assert club.reports("Made Up001").rows.is_empty()
    club.history.undo()
    assert club.reports().rows["player"].to_list() == ["Made Up001"]


def test_an_umlaut_may_be_spelt_out_and_a_club_given_its_initials(club, table):
    data = imported(club, edited(table, "Made Up001", Player="Marko Prüll"))
    assert club.reports.add("pruell", "Quick.").rows["player"][0] == "Marko Prüll"
    assert data.club("FC Club 3").rows["team"][0] == "Club 3"
