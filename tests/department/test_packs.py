import io
import re

import openpyxl
import pytest
from lxml import html
from pypdf import PdfReader
from squad_table import edited, imported

from scoutline import InputError
from scoutline.domain.text import format_money

STRIKER, BACK = "Made Up000", "Made Up004"


def pages(pack):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pack.render("pdf"))).pages]


def test_the_first_page_has_the_headline_the_scouts_and_the_cost(cli, club, tmp_path):
    lists = club.shortlists
    nine = lists.save("ST 2024/25", STRIKER, top=2).rows.row(1, named=True)
    back = lists.save("Rodri's heirs", BACK, top=1).rows.row(0, named=True)
    club.board.add(nine["player_id"], asking_price="30m", wage="50k")
    club.reports.add(nine["player_id"], "Bullies his marker.", grade=8, recommendation="sign", author="Ana")
    said = ["--pick", nine["player"], "--headline", "Sign him now", "--budget", "35m"]
    assert cli("shortlist", "recommend", "ST 2024/25", *said).code == 0
    first = pages(lists.report("ST 2024/25"))[0]
    assert all(
        words in first for words in ("Sign him now", "Bullies his marker.", "Total fees €30m", "Left €5m")
    )

    both = ["ST 2024/25", "Rodri's heirs", "--budget", "30m", "--output", tmp_path / "both.html"]
    assert cli("report", *both).code == 0
    cover = html.fromstring((tmp_path / "both.html").read_text("utf-8")).xpath("//section")[0].text_content()
    buyer = club.dataset().find(BACK)["team"]
    millions = club.dataset().deal(back["player_id"], for_team=buyer).rows["fee"][0] / 1e6
    assert f"Total fees€{30 + millions:g}m" in cover
    assert f"Over budget by€{millions:g}m" in cover
    assert "Wages a year, at least€2.6m" in cover


def test_two_lists_do_not_pick_one_man_or_a_rejected_one(club):
    names = club.shortlists.save("a", STRIKER, top=3).rows["player"].to_list()
    club.shortlists.save("b", STRIKER, top=3)
    club.board.add(names[0], stage="rejected")
    book = openpyxl.load_workbook(io.BytesIO(club.shortlists.report(["a", "b"]).render("xlsx")))
    assert [cell.value for cell in book["Recommendation"]["B"]][1:] == names[1:]


def test_a_man_added_by_hand_is_not_counted_as_meeting_the_brief(club):
    lists = club.shortlists
    lists.save("cheap", STRIKER, top=1, max_value="10m", min_age=20)
    lists.add("cheap", "Made Up020")  # Worth €21m.
    lists.add("cheap", "Made Up069")  # The cheapest, but a centre-back.
    first = pages(lists.report("cheap"))[0]
    found, added = first.split("Added by hand, and not found by the brief")
    assert "Made Up020" not in found and "Made Up069" not in found and "(his: €21m)" in added
    with pytest.raises(InputError, match="whom this list replaces"):
        lists.add("cheap", STRIKER)


def test_any_length_and_any_character(club, table):
    imported(club, edited(table, "David Oakwood", Player="Bell\x07 Ωμέγα محمد 孫"))
    club.shortlists.save("long", STRIKER, top=31, position="any", beyond_reach=True)
    club.shortlists.add("long", "bell", note="\x00 Игрок\x1b" + " word" * 900)
    pack = club.shortlists.report("long")
    text = " ".join(pages(pack))
    assert pack.rows.height > 30 and all(f"{n}. " in text for n in pack.rows["rank"])
    assert "Ωμέγα" in text and "Игрок" in text and text.count("word") == 900
    assert (
        openpyxl.load_workbook(io.BytesIO(pack.render("xlsx")))["Shortlist"].max_row == pack.rows.height + 1
    )


def test_the_boards_pack_has_a_man_whom_the_data_lacks(club):
    club.board.add("oakwood", stage="approach")
    club.board.add("Davy Trialist", new=True, stage="signed")
    club.board.add("Made Up010")
    cover, *theirs = pages(pack := club.board.report(budget="10m"))
    fee = format_money(club.dataset().deal("oakwood").rows["fee"][0])
    assert f"Total fees, at least {fee}" in cover and "leaves out Davy Trialist" in cover
    assert len(theirs) == 2 and pack.render("xlsx") and pack.render("html")


def test_each_note_has_its_author_and_the_boards_note_stays_private(club):
    club.shortlists.save("nine", STRIKER, top=1)
    club.shortlists.add("nine", "Made Up020", note="Quick.", author="Ana")
    club.shortlists.note("nine", "Made Up020", "Lazy.", author="Ben")
    club.board.add("Made Up020", note="His agent takes bribes.")
    text = " ".join(pages(club.shortlists.report("nine")))
    assert all(
        re.search(rf"{note}\. Written\W+\d+ \w+ \d{{4}}, {by}", text)
        for note, by in (("Quick", "Ana"), ("Lazy", "Ben"))
    )
    for pack in (club.shortlists.report("nine"), club.board.report()):
        book = openpyxl.load_workbook(io.BytesIO(pack.render("xlsx")))
        cells = [cell for sheet in book for row in sheet.values for cell in row]
        assert "bribes" not in f"{pages(pack)} {pack.render('html')} {cells}"


def test_it_says_first_that_the_scouts_would_pass(club):
    name = club.shortlists.save("nine", STRIKER, top=2).rows["player"][0]
    club.reports.add(name, "Slow.", grade=4, recommendation="pass", author="Ana")
    club.board.add(name)
    for pack in (club.shortlists.report("nine"), club.board.report()):
        for text in (pages(pack)[0], pack.render("html").decode()):
            assert 0 <= text.find(f"The scouts would pass on {name}") < text.find(f"Recommended: {name}")


def test_a_headline_never_stands_over_another_mans_row(club):
    lists = club.shortlists
    first, second, third = lists.save("nine", STRIKER, top=3).rows["player"]

    def cover():
        section = html.fromstring(lists.report("nine").render("html")).xpath("//section")[0]
        return section.xpath("string(p[@class='headline'])"), section.xpath("string(table//b)")

    lists.recommend("nine", headline=f"Sign {second}")
    assert cover() == (f"Sign {second}", second)
    lists.recommend("nine", pick=third)
    assert cover() == (f"Recommended: {third}.", third)
    lists.recommend("nine", headline="Sign him now")
    lists.remove("nine", third)
    assert "recommendation is out of date" in cover()[0] and cover()[1] == first


def test_a_loan_and_a_done_deal_are_not_shown_as_asking_prices(club):
    club.board.add(STRIKER, asking_price="500k", kind="loan")
    club.board.add(BACK, asking_price="9m", stage="signed")
    first = pages(club.board.report())[0]
    assert "€500k asking loan fee" in first and "€9m agreed fee" in first and "already spent" in first


def test_a_packs_workbook_is_not_taken_for_a_sheet_of_targets(club, tmp_path):
    club.shortlists.save("nine", STRIKER, top=3)
    club.shortlists.report("nine").save(tmp_path / "pack.xlsx")
    with pytest.raises(InputError, match="is a pack"):
        club.board.import_sheet(tmp_path / "pack.xlsx")
