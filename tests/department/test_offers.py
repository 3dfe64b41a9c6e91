"""Players whom an agent offers. The players and clubs here are made up."""

import re

import polars as pl
import pytest
from squad_table import edited, imported, squad_table

from scoutline.domain.positions import NAMES
from scoutline.domain.text import fold
from scoutline.scouting.offers.message import read_message

PEOPLE = {
    "Vinícius Júnior": "Real Harbour",
    "M. Ødegård": "Northport",
    "K. Kvaralishvili": "Northport",
    "Luka Šimić": "Eastvale United",
    "João Silva": "Eastvale United",
    "Pedro Silva": "Northport",
    "K. De Bruin": "Real Harbour",
    "Robert Lewanski": "Real Harbour",
    "Will Hugheson": "Lakeside",
    "N'Golo Kantou": "Lakeside",
    "Lee Kang-In": "Eastvale United",
    "Cristian Romera": "Northport",
    "Michael Oakwood": "Lakeside",
    "V. van Dalen": "Lakeside",
    "Rodrigão": "Northport",
    "E. Smith-Rowley": "Eastvale United",
    "Çağlar Söyün": "Real Harbour",
}
# As written, and the man who is meant. None is a man whom the data lacks.
THIRTY = {
    "1. Vinicius Jr - 80m": "Vinícius Júnior",
    "2. vinicius junior": "Vinícius Júnior",
    "3) Odegard (Northport) €12.5m": "M. Ødegård",
    "4) Martin Odegard": "M. Ødegård",
    "5 - Kvaralishvili, Northport, 40m": "K. Kvaralishvili",
    "6 - Kvara": "K. Kvaralishvili",
    "7. Simic": "Luka Šimić",
    "8. LUKA SIMIC 5M": "Luka Šimić",
    "9. Silva": "João Silva",
    "10. Silva (Eastvale Utd)": "João Silva",
    "11. Joao Silva, CB, free": "João Silva",
    "12. P. Silva": "Pedro Silva",
    "13. Kevin De Bruin / Real Harbour / 9 million euros": "K. De Bruin",
    "14. de Bruin": "K. De Bruin",
    "• Bobby Lewanski": "Robert Lewanski",
    "• Lewanski Real Harbour": "Robert Lewanski",
    "• Will Hugheson": "Will Hugheson",
    "• Ngolo Kantou – Lakeside – 500k": "N'Golo Kantou",
    "• Kantou": "N'Golo Kantou",
    "- Lee Kang In": "Lee Kang-In",
    "- Cuti Romera": "Cristian Romera",
    "- Mike Oakwood, wages 20k p/w": "Michael Oakwood",
    "- van Dalen 3-5m": "V. van Dalen",
    "* Rodrigao": "Rodrigão",
    "* Smith Rowley (loan)": "E. Smith-Rowley",
    "* Caglar Soyun": "Çağlar Söyün",
    "27. Soyun, 1.87m, Turkey": "Çağlar Söyün",
    "28. Thomas Oakwood": None,
    "29. Rodrigao (Parkside Rovers)": None,
    "30. Zbigniew Qwerty 1m": None,
}


@pytest.fixture
def squad(cli):
    table = squad_table(150)
    for number, (name, team) in enumerate(PEOPLE.items(), 100):
        worth = {"Market value": 90e6} if name.startswith("K. Kv") else {}
        table = edited(table, f"Made Up{number}", Team=team, **worth, Player=name)
    return imported(cli.workspace, table)


def test_thirty_names_as_agents_write_them_are_right_or_asked_about(squad):
    answer = squad.assess("Hi Ana,\n\n" + "\n".join(THIRTY) + "\n\nBest regards,\nPedro Silva")
    offered = answer.details["Who is meant?"]
    for row, meant in zip(answer.rows.to_dicts(), THIRTY.values(), strict=True):
        assert row["player"] in (None, meant), row
        assert row["player"] or not meant or meant in offered.filter(row=row["row"])["player"], row
    assert answer.rows["player"].count() >= 20
    assert answer.rows.filter(asked="Silva")["verdict"][0] == "which one?"
    assert answer.rows["asking_price"].drop_nulls().to_list() == [
        80e6,
        12.5e6,
        40e6,
        5e6,
        0,
        9e6,
        5e5,
        4e6,
        1e6,
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Simic (RB Lakeside) 2m", [("Simic", "RB Lakeside", "2m")]),
        ("Simic, RB, St. Anne City 04, 2m", [("Simic", "St. Anne City 04", "2m")]),
        ("Saka, Rice, Northport", [("Saka", None, None), ("Rice", "Northport", None)]),
        (
            "Hi Bo, I have Luka Simic from Northport for €5m and Rodrigao, who wants out.",
            [("Luka Simic", "Northport", "€5m"), ("Rodrigao", None, None)],
        ),
        ("Luka Simic\nClub: Northport\nAge: 21\nAsking price: 2,5m", [("Luka Simic", "Northport", "2,5m")]),
        (
            "[04/01/2027, 09:12] Marco: Simic 4m + 1m add-ons; Kantou",
            [("Simic", None, "4m"), ("Kantou", None, None)],
        ),
    ],
)
def test_a_message_is_read_as_its_writer_meant(text, expected):
    clubs = {"northport", "rb lakeside", "st anne city 04"}
    offers, _ = read_message(text, lambda words: fold(words) in clubs, clubs)
    assert [(offer.name, offer.team, offer.price) for offer in offers] == expected


@pytest.mark.parametrize(
    ("words", "price", "is_loan"),
    [
        ("loan with option to buy 1.5m", None, True),
        ("loan with a 1.5m option", None, True),
        ("loan + €1.5m obligation to buy", None, True),
        ("loan, or 2m", None, True),
        ("loan 200k, option to buy 1.5m", "200k", True),
        ("loan with buy option at 1.5m, loan fee 200k", "200k", True),
        ("200k loan fee, permanent for 2m", "200k", True),
        ("loan\nOption to buy: 1.5m", None, True),
        ("2m or loan", "2m", False),
        ("market value 5m, asking 3m", "3m", False),
    ],
)
def test_the_price_of_buying_him_later_is_no_loan_fee(words, price, is_loan):
    [offer], _ = read_message(f"1) Luka Simic - {words}", lambda _: False)
    assert (offer.price, offer.is_loan) == (price, is_loan)
    assert offer.lines == "Luka Simic - " + words.replace("\n", " ")


@pytest.mark.parametrize(
    "ending",
    [
        "\nCall me, Marco",
        ". Call me, Marco",
        "\nLet me know what you think - Marco Rossi",
        "\nCall me\nMarco",
    ],
)
def test_the_agent_is_not_one_of_his_players(ending):
    offers, _ = read_message(f"Simic 2m\nCall me if interested\nKantou 3m{ending}", lambda _: False)
    assert [(offer.name, offer.price) for offer in offers] == [("Simic", "2m"), ("Kantou", "3m")]


def test_a_wage_is_kept_as_a_weekly_one(squad):
    wages = [
        "wants 8k a week",
        "wages 8,000 p/w",
        "26k per month",
        "salary 520k p.a.",
        "7500/wk",
        "salary 40k",
    ]
    answer = squad.assess(*(f"Simic - 1.2m, {wage}" for wage in wages))
    assert answer.rows["wage"].to_list() == [8000, 8000, 6000, 10_000, 7500, None]
    assert set(answer.rows["asking_price"]) == {1.2e6} and "a week, a month" in answer.note_of("no_price")


def test_he_is_ahead_only_of_a_man_who_plays_in_his_place(squad):
    squad.club("Club 0")
    others = squad.listing(not_team="Club 0", sort="level", min_minutes=0, top=40).rows
    places = dict(squad.squad().rows["player", "place"].rows())
    reasons = squad.assess(*others["player_id"]).rows["reason"]
    ahead = reasons.str.extract_groups(r"start at (.*?), ahead of (Made Up\d+)").struct.unnest().drop_nulls()
    out = reasons.str.extract_groups(r"(Made Up\d+) \((.*?)\) would drop out").struct.unnest().drop_nulls()
    assert ahead.height and out.height
    for position, name in ahead.rows() + [row[::-1] for row in out.rows()]:
        assert NAMES[places[name].split()[0]] == position


def test_each_row_agrees_with_the_squad_the_deal_and_the_scouts(cli, squad):
    squad.club("Club 0")
    others = squad.listing(not_team="Club 0", sort="level", min_minutes=0).rows
    best, worst, sold = (others["player_id"][n] for n in (0, -1, 1))
    cli.workspace.reports.add(best, grade=8), cli.workspace.availability.set(sold, "sold")
    rows = squad.assess(best, worst, sold, squad.find("Made Up000")["player_id"]).rows
    assert rows["verdict"].gather([0, 2, 3]).to_list() == ["would start", "not available", "ours already"]
    for row in rows[:2].to_dicts():
        place = squad.squad(signing=row["player_id"]).rows.filter(player_id=row["player_id"])["place"][0]
        assert row["starts"] == (place or "").endswith("first choice")
        assert row["fee"] == squad.deal(row["player_id"]).rows["fee"][0]
    assert rows["scouts"][0] == "8/10 in 1 report" and rows["potential"].count() == 4
    cli.workspace.board.add("Simic", asking_price="400m")
    prices = squad.assess("Simic 400m", "Simic 2k", "Simic £5m")
    assert [price and price.split()[0] for price in prices.rows["price"]] == ["above", "below", None]
    assert "no rate" in prices.note_of("no_price")


def test_an_initial_is_not_the_first_letter_of_a_surname(cli):
    table = edited(squad_table(60), "Made Up001", Player="G. Unnarsson")
    squad = imported(cli.workspace, edited(table, "Made Up002", Player="P. Gunnarsson"))
    assert squad.assess("Gunnarsson").rows["player"][0] in (None, "P. Gunnarsson")


def test_a_file_is_a_message_or_a_sheet_and_a_question_can_be_answered(cli, squad, tmp_path):
    (tmp_path / "message.txt").write_text("1. Šimić 4m\r\n2. Silva\r\n", "utf-16")
    pl.DataFrame({"Name": ["Simic", "Silva"], "Fee (€m)": [4, None]}).write_excel(tmp_path / "sheet.xlsx")
    (tmp_path / "bare.csv").write_text("Simic,4m\nSilva\n")
    choice = "2=" + squad.find("pedro silva")["player_id"]
    for name in ("message.txt", "sheet.xlsx", "bare.csv"):
        rows = cli("assess", "--file", tmp_path / name, "--choose", choice, "--format", "csv").rows()
        assert rows["player", "asking_price"].rows() == [("Luka Šimić", 4e6), ("Pedro Silva", None)], name
    assert cli("assess").code == cli("assess", "Simic", "--choose", "7=x").code == 2


def test_a_loan_is_set_beside_loans(squad):
    loan, sale = squad.assess("Kantou, loan 200k\nSimic 2m").rows["reason"]
    assert re.search("[Ss]uch (a )?loan", loan) and "asking price is" not in loan
    assert "loan" not in sale and "asking price is" in sale


def test_a_position_in_words_is_read_and_a_month_is_no_player():
    [offer], unread = read_message("Silva, right back, free in December", lambda _: False)
    assert (offer.name, offer.position, offer.price, unread) == ("Silva", "RB", "free", [])
