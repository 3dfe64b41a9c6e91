"""The columns that say who a player is: the names they go by, and how their cells are read."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.series import DataType, distinct, each, first_known, otherwise, repeated
from scoutline.readers.grids import Grid
from scoutline.readers.grids.values import end_of_month, parse_dates, parse_numbers, standard_dates
from scoutline.readers.tables import cell
from scoutline.readers.tables.checks import Fault
from scoutline.readers.tables.layout import Column, ColumnRule, Layout, name_key, without_copy_number
from scoutline.readers.tables.money import in_euros
from scoutline.readers.tables.positions import in_one_language, read_positions

# Where a table has several columns for a field, the one named first here is used first.
_NAMES = {
    "player": "player, short name, known as, player name, name, common name, web name, footballer, jugador, "
    "nombre, spieler, joueur, nom, giocatore, nome, jogador, speler, naam, zawodnik",
    "full_name": "long name, full name, nombre completo",
    "first_name": "first name, firstname, given name",
    "last_name": "last name, second name, surname, family name",
    "id": "player id, sofifa id, wyscout id, wy id, fbref id, uid, unique id, id",
    "url": "url, player url, -9999, player-additional, player href, link, photo, photo url, "
    "player face url, image link",
    "team": "team within selected timeframe, squad, squad name, team, team name, team title, club name, "
    "club, current club, team & contract, equipo durante el período seleccionado, equipo, verein, "
    "mannschaft, équipe, squadra, equipa, clube, klub",
    "current_team": "",
    "current_competition": "",
    "competition": "comp, competition, competition name, league, league name, division, tournament, liga, "
    "ligue, wettbewerb, competición, compétition, campionato, competição",
    "season": "season, season name, year, temporada, saison, stagione, spielzeit, época",
    "season_end": "season end year",
    "gender": "gender, sex",
    "position": "player positions, positions, positions played, preferred positions, preffered position, "
    "pos, best position, best pos, bp, primary position, position, club position, team position, role, "
    "posición específica, posición, poste, posizione, ruolo, posição, positie, pozycja, demarcación",
    "other_positions": "alternative positions, secondary position, third position",
    "nation": "nation, nationality, nationality name, passport country, passports, citizenship, country, "
    "country name, nat, birth country, nacionalidad, pasaporte, nationalität, nationalité, nazionalità, "
    "passaporto, passeport, "
    "país de nacionalidade, nacionalidade, país de nacimiento, paese di nascita, pays de naissance, "
    "naturalidade, geburtsland",
    "second_nation": "2nd nat, second nationality, second nation, second passport, other nationality",
    "born": "dob, date of birth, birth date, birthday, born, birth year, year of birth, geburtsdatum, "
    "jahrgang, "
    "fecha de nacimiento, fecha nac, date de naissance, data di nascita, data de nascimento",
    "age": "age, edad, alter, età, idade, leeftijd",
    "foot": "foot, preferred foot, preffered foot, pie, fuß, pied, piede, pé",
    "height": "height, height cm, height in cm, altura, größe, taille, altezza",
    "weight": "weight, weight kg, weight in kg, weight kgs, peso, gewicht, poids",
    "matches": "mp, matches played, games played, appearances, apps, games, matches, gp, partidos jugados, "
    "partidos, spiele, einsätze, matchs, presenze, jogos, matchs joués, partite disputate, partidas "
    "jogadas, pj, wedstrijden, mecze",
    "minutes": "min, minutes played, minutes, mins, mins played, total minutes, time played, time, "
    "minutos jugados, minutos, minuten, spielminuten, minutes jouées, minuti, minutos jogados, "
    "minuti giocati, gespielte minuten, einsatzminuten, minuty",
    "minutes_per_match": "minutes per match, minutes per game, mins per game, min per game, min per "
    "match, mins per gm, "
    "avg minutes, average minutes, mpg",
    "nineties": "90s, x90s, mins per 90, minutes 90s, nineties, 90s played",
    "value": "market value, value eur, value, value euro, value in euro, market value in eur, "
    "market value eur, transfer value, price, valor de mercado, marktwert, valeur marchande, valore di "
    "mercato",
    "wage": "wage eur, wage, wage euro, wage in euro, weekly wage, wages, wage per week",
    "currency": "currency, währung, moneda, devise, valuta",
    "contract": "contract expires, contract until, contract valid until, club contract valid until, "
    "club contract valid until year, contract expiry, contract end, contract expiration date, contract, "
    "vencimiento contrato, vertrag bis, vertragsende, scadenza contratto, contrato termina, contrat "
    "expiration, expires",
    "on_loan": "on loan, loaned from, club loaned from, loan date end, en préstamo, emprestado, in "
    "prestito, en prêt, ausgeliehen",
}
FIELDS = tuple(_NAMES)
_FIELD = {name_key(name): field for field, names in _NAMES.items() for name in names.split(", ") if name}
_RANK = {key: rank for rank, key in enumerate(_FIELD)}
HEADER_WORDS = [
    name for field in ("player", "full_name", "team", "age") for name in _NAMES[field].split(", ")
]

_AROUND_A_NAME = re.compile(
    "(overall|total)$|^stat(s|istics)?(?=min)|^player(?=height|weight|age|pos|birth|nat)"
)
NOT_A_PLAYER = r"(?i)^(player|((squad|opponents?|team|league|grand) )?(totals?|average)|sum|\d+ players):?$"
RANGE_ENDS = (r"(?i)\b(low|min)", r"(?i)\b(high|max)")
_MONEY = ("value", "wage")
_CHECKED = {field: field for field in ("minutes", "matches", "age", "value", "wage", "height", "weight")}
_CHECKED |= {
    "nineties": "minutes",
    "born": "birth_year",
    "contract": "contract_until",
    "position": "positions",
}
# A spreadsheet may format a year as it does any number.
_YEAR = r"([12])[^0-9A-Za-z]?([0-9]{3})(?:[.,]0+)?$"


def field_rules(columns: list[Column]) -> dict[Column, ColumnRule]:
    keys = {column: name_key(without_copy_number(column.name)) for column in columns}
    return {
        column: ColumnRule(field)
        for column, key in keys.items()
        if (field := _FIELD.get(key) or _FIELD.get(_AROUND_A_NAME.sub("", key)) or _money_field(column.name))
    }


@cache
def _money_field(name: str) -> str | None:
    """`Market value (€m)` is a price like `Market value`, and no measure of how he plays."""
    field = _FIELD.get(name_key(re.sub(r"\(.*\)$|\[.*\]$|[€£$].*", "", name)))
    return field if field in _MONEY else None


class Fields:
    """Reads a field from the first of its columns that has it, row by row."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.refusals: dict[str, str] = {}  # Why a field's money could not be turned into euros.

    def cells(self, field: str) -> list[pl.Series]:
        ranked = sorted(
            self.layout.columns(field),
            key=lambda column: _RANK.get(name_key(column.name), len(_RANK)),
        )
        return [self.grid.text(column.index) for column in ranked]

    def read(
        self,
        field: str,
        parse: Callable[[pl.Series], pl.Series] = lambda cells: cells,
        dtype: DataType = pl.String,
    ) -> pl.Series:
        """`dtype` is what `parse` gives."""
        values = repeated(None, self.grid.cells.height, dtype, field)
        for cells in self.cells(field):
            if values.has_nulls() and cells.count():
                values = first_known(values, parse(cells))
        return values

    def each(self, field: str, read: Callable[[str], Any], dtype: DataType = pl.String) -> pl.Series:
        return self.read(field, lambda cells: each(cells, read, dtype), dtype)

    def number(self, field: str, parse: Callable[[pl.Series], pl.Series] | None = None) -> pl.Series:
        """`parse` is for a column that holds more than whole numbers."""

        def numbers(cells: pl.Series) -> pl.Series:
            whole = cells.cast(pl.Int64, strict=False)
            return (
                whole.cast(pl.Float64) if whole.count() == cells.count() else (parse or self._numbers)(cells)
            )

        return self.read(field, numbers, pl.Float64)

    def frame(self) -> pl.DataFrame:
        """What the table says of each player. Seasons, competitions and ids need more than a cell."""
        born = self.read("born", self._birth_dates, pl.Date)
        year = born.dt.year()
        if year.has_nulls():
            year = first_known(year, self.read("born", lambda cells: _years(cells, "^"), pl.Int32))
        minutes = self.number("minutes", self._whole_numbers)
        matches = self.number("matches", self._matches).cast(pl.Int32, strict=False)
        if self.cells("minutes_per_match"):
            minutes = minutes.fill_null((self.number("minutes_per_match") * matches).round(6))
        exact_minutes = minutes.is_not_null()
        if self.cells("nineties"):
            minutes = minutes.fill_null((self.number("nineties") * 90).round(6))
        in_full = self.read("full_name", _names)
        if self.cells("first_name") or self.cells("last_name"):
            both = pl.concat_str(
                *map(self.read, ("first_name", "last_name")), separator=" ", ignore_nulls=True
            )
            in_full = pl.select(pl.coalesce(in_full, both.replace("", None))).to_series()
        return pl.DataFrame(
            {
                "player": first_known(self.read("player", _names), in_full),
                "full_name": in_full,
                "team": self.each("team", cell.team),
                "current_team": self.read("current_team"),
                "current_competition": self.read("current_competition"),
                "positions": self._positions(),
                "foot": self.each("foot", cell.foot),
                "nation": self.each("nation", cell.nation),
                "passports": self._passports(),
                "birth_date": born,
                "birth_year": year,
                "age": self.number("age", self._ages).cast(pl.Int32, strict=False),
                "height": self.each("height", cell.centimetres, pl.Float64),
                "weight": self.each("weight", cell.kilograms, pl.Float64),
                "matches": matches,
                "minutes": minutes,
                "exact_minutes": exact_minutes,
                "value": self._money("value"),
                "wage": self._money("wage"),
                "contract_until": self.read("contract", self._contract_ends, pl.Date),
                "on_loan": self._on_loan(),
            }
        )

    def faults(self, people: pl.DataFrame) -> list[Fault]:
        """The cells that say something, of which `frame` could make nothing."""
        return [
            Fault("not understood", self.cells(field)[0], rows)
            for field, column in _CHECKED.items()
            if field not in self.refusals and len(rows := self.unread_rows(field, people[column]))
        ]

    def unread_rows(self, field: str, values: pl.Series) -> Array:
        if not values.has_nulls() or not self.layout.columns(field):
            return np.zeros(0, int)
        rows = np.flatnonzero(values.is_null().to_numpy())
        return rows[otherwise(each(self.cells(field)[0][rows], cell.says_something, pl.Boolean), False)]

    def _numbers(self, cells: pl.Series) -> pl.Series:
        return parse_numbers(cells, self.grid.decimal_comma)

    def _money(self, field: str) -> pl.Series:
        def euros(cells: pl.Series) -> pl.Series:
            if signs := self.cells("currency"):
                cells = (signs[0].fill_null("") + " " + cells).alias(cells.name)
            try:
                return in_euros(cells, self.grid.decimal_comma, self.layout.currency, is_wage=field == "wage")
            except InputError as error:
                self.refusals[field] = error.notice
                return cells.clear(len(cells)).cast(pl.Float64)

        low, high = (
            [cells for cells in self.cells(field) if re.search(end, cells.name)] for end in RANGE_ENDS
        )
        amounts = (
            (euros(low[0]) + euros(high[0])) / 2 if low and high else self.read(field, euros, pl.Float64)
        )
        return amounts.set(amounts == 0, None) if amounts.count() else amounts

    def _passports(self) -> pl.Series:
        nations = self.read("nation")
        if self.cells("second_nation"):
            nations = first_known(nations + ";" + self.read("second_nation"), nations)
        return each(nations, cell.passports)

    def _on_loan(self) -> pl.Series:
        said = self.each("on_loan", cell.says_yes, pl.Boolean)
        said = otherwise(said, False) if self.layout.columns("on_loan") else said
        in_contract = self.each("contract", lambda text: "on loan" in text.lower() or None, pl.Boolean)
        return first_known(in_contract, said)

    def _whole_numbers(self, cells: pl.Series) -> pl.Series:
        """In a count, a mark before three last digits can only group thousands."""
        return self._numbers(cells.str.replace(r"^(\d{1,2})[.,](\d{3})'?$", "${1}${2}"))

    def _ages(self, cells: pl.Series) -> pl.Series:
        """`26-078` is years and days."""
        return self._numbers(cells.str.replace(r"-\d+$|\s*y.*$", ""))

    def _matches(self, cells: pl.Series) -> pl.Series:
        """`30 (4)` is thirty starts and four games off the bench."""
        bench = cells.str.extract(r"\((\d+)\)$").cast(pl.Float64).fill_null(0)
        return self._numbers(cells.str.replace(r"\s*\(\d+\)$", "")) + bench

    def _dates(self, cells: pl.Series) -> pl.Series:
        if cells.null_count() == len(cells):
            return cells.cast(pl.Date)
        return parse_dates(cells, f"{self.grid.label}, column '{cells.name}'")

    def _birth_dates(self, cells: pl.Series) -> pl.Series:
        if (dates := standard_dates(cells)) is not None:
            return dates
        if cells.str.contains(r"^-?\d{9,10}$").sum() > cells.count() / 2:  # Seconds since 1970.
            return pl.from_epoch(cells.cast(pl.Int32, strict=False).cast(pl.Int64)).dt.date()
        return self._dates(cells.str.replace(f"^{_YEAR}", ""))

    def _contract_ends(self, cells: pl.Series) -> pl.Series:
        """A bare year means the end of June. The end of a loan is not the end of his contract."""
        if (dates := standard_dates(cells)) is not None:
            return dates
        cells = cells.str.replace(r"(?i)^(?:summer\W+(?:20)?|20\d\d/(?:20)?)([2-9]\d)$", "20${1}")
        years = each(_years(cells, r"(?:^|~\s*)"), lambda year: date(year, 6, 30), pl.Date)
        return each(cells, end_of_month, pl.Date).fill_null(self._dates(cells)).fill_null(years)

    def _positions(self) -> pl.Series:
        main = self.read("position", _positions_in)
        if others := self.cells("other_positions"):
            listed = pl.select(pl.concat_str(main, *others, separator=",", ignore_nulls=True))
            return each(listed.to_series(), read_positions)
        return main


def _names(cells: pl.Series) -> pl.Series:
    """With single spaces. Older FBref downloads write `Name\\Name-For-Links`."""
    if not cells.str.contains(r"\\|\s\s|[\s--[ ]]").any():
        return cells
    return cells.str.replace(r"\\[\w-]+(\\[\w-]+)?$", "").str.replace_all(r"\s+", " ").str.strip_chars()


def _positions_in(cells: pl.Series) -> pl.Series:
    for code, meant in in_one_language(distinct(cells)).items():
        cells = cells.str.replace_all(code, meant)
    return each(cells, read_positions)


def _years(cells: pl.Series, after: str) -> pl.Series:
    year = re.compile(after + _YEAR)
    return each(cells, lambda text: (found := year.search(text)) and int(found[1] + found[2]), pl.Int32)
