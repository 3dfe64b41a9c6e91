"""Every profile's level, and the strengths of the leagues and clubs behind it."""

import json
from collections.abc import Mapping, Sequence

import polars as pl
from polars import col

from scoutline.data import derived, xg
from scoutline.data.prices import PRICES, priced_profiles
from scoutline.data.stored import Stored
from scoutline.domain.competitions import Competition
from scoutline.domain.errors import InputError
from scoutline.domain.seasons import UNDATED, season_order
from scoutline.domain.series import each
from scoutline.models.ability.columns import COLUMNS, KEY, NOBODY, Chosen, Levels
from scoutline.models.ability.constants import shipped
from scoutline.profiles.spells import SPELL, event_spells
from scoutline.store.datasets import Draft

_SET_BY_USER, _AVERAGES = "league-strengths.json", "league-strengths-averages.json"
_READS = [xg.XG_MODEL, PRICES, _SET_BY_USER, _AVERAGES]
_LARGEST_STRENGTH = 8
_PRICE_YEARS = 1.4


def with_level(data: Stored, profiles: pl.DataFrame) -> pl.DataFrame:
    levels = NOBODY if data.kind == "shots" else _players(data)
    return profiles.drop(COLUMNS, strict=False).join(levels, on=KEY, how="left", maintain_order="left")


@derived.frame(reads=_READS)
def league_strengths(data: Stored) -> pl.DataFrame:
    """One row a competition. `score` is absolute, and `strength` is against the dataset's average league."""
    return _levels(data).leagues


@derived.frame(reads=_READS)
def club_strengths(data: Stored) -> pl.DataFrame:
    """One row a club, competition and season. `score` is a typical regular's; `edge` is less the league's."""
    return _levels(data).clubs


def set_strengths(data: Stored, strengths: Mapping[str, float], unset: Sequence[str], *, reset: bool) -> None:
    wanted = {name: _checked(name, value) for name, value in strengths.items()}
    averages = dict.fromkeys(wanted, league_strengths(data).select(pl.first("average")).item())
    with data.change("setting league strengths") as draft:
        for name, new in ((_SET_BY_USER, wanted), (_AVERAGES, averages)):
            held = {} if reset else json.loads(draft.attachment(name) or "{}")
            held = {league: figure for league, figure in held.items() if league not in unset}
            draft.attach(name, json.dumps(held | new, sort_keys=True).encode())


def rename_strength(draft: Draft, old: str, new: str) -> None:
    """The user's figure follows a league that is renamed."""
    for name in (_SET_BY_USER, _AVERAGES):
        if old in (held := json.loads(draft.attachment(name) or "{}")):
            held.setdefault(new, held.pop(old))
            draft.attach(name, json.dumps(held, sort_keys=True).encode())


def levels_of(data: Stored, spells: pl.DataFrame) -> Levels:
    """From these spells alone, such as some of `level_spells`."""
    from scoutline.models.ability.levels import from_play

    return from_play(spells, leagues_of(data), shipped(), _chosen(data))


@derived.frame(reads=_READS)
def levels_without_prices(data: Stored) -> pl.DataFrame:
    """What a fair value starts from. The usual levels read the prices of leagues and of team-mates."""
    return _levels(data).without_prices


def leagues_of(data: Stored) -> dict[str, Competition]:
    facts = ("country", "tier", "gender", "age_group", "tournament")
    rows = data.competitions.to_dicts()
    return {row["competition"]: Competition(**{fact: row[fact] for fact in facts}) for row in rows}


def level_spells(data: Stored, matches: pl.Series | None = None) -> pl.DataFrame:
    """The spells as the model takes them. From events, of some matches alone."""
    from scoutline.models.ability.careers import METRICS

    spells = data.spells_with(METRICS).with_columns(data.exported_prices())
    if data.kind == "events":
        from scoutline.models.xg.finishing import player_totals

        shots = xg.scored_shots(data)
        if matches is not None:
            chosen = col("match_id").is_in(matches.to_list())
            some = event_spells(data.lines.filter(chosen), data.player_table)
            spells = some.join(
                spells.select(*SPELL, "club_id", "^exported_.*$"), on=SPELL, maintain_order="left"
            )
            shots = shots.filter(chosen)
        spells = spells.join(player_totals(shots, SPELL), on=SPELL, how="left", maintain_order="left")
        spells = spells.with_columns(col("xg", "xag").fill_null(0))
    facts = priced_profiles(data).select(
        *KEY, "position", "value", "value_date", "birth_date", "age", "height"
    )
    spells = spells.drop("position").join(facts, on=KEY, maintain_order="left")
    end = pl.when(col("season") != UNDATED).then(each(spells["season"], season_order, pl.Date))

    def years_after(day: pl.Expr) -> pl.Expr:
        return (day - end).dt.total_days() / 365.25

    # Half a year less, so that an exact age is like one in whole years.
    age = (-years_after(col("birth_date")) - 0.5).fill_null(col("age"))
    # An export's price dates from the day of the export. Long after the season, it is of another squad.
    own, exported = (years_after(col(day)).fill_null(0) for day in ("value_date", "exported_on"))
    is_own = col("value").is_not_null() & (own < _PRICE_YEARS)
    return spells.with_columns(
        age=age,
        value=pl.when(is_own).then("value").when(exported < _PRICE_YEARS).then("exported_value"),
        price_age=age + pl.when(is_own).then(own).otherwise(exported).clip(0),
    ).drop("value_date", "birth_date", "exported_value", "exported_on")


@derived.frame(reads=_READS)
def _players(data: Stored) -> pl.DataFrame:
    # While the model is in memory, so that no later question has to run it again.
    league_strengths(data), club_strengths(data), levels_without_prices(data)
    return _levels(data).players


@derived.in_memory(reads=_READS)
def _levels(data: Stored) -> Levels:
    from scoutline.models.ability.levels import from_game_ratings

    if data.kind == "attributes":
        return from_game_ratings(priced_profiles(data), shipped(), _chosen(data))
    return levels_of(data, level_spells(data))


def _chosen(data: Stored) -> Chosen:
    return Chosen(*(json.loads(data.attachment(name) or "{}") for name in (_SET_BY_USER, _AVERAGES)))


def _checked(name: str, strength: float) -> float:
    if abs(strength) > _LARGEST_STRENGTH:
        raise InputError(
            f"The strength of {name} must be from -{_LARGEST_STRENGTH} to {_LARGEST_STRENGTH} standard "
            f"deviations, with 0 for an average league; {strength:g} is not."
        )
    return strength
