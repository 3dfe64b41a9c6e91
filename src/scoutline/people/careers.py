"""
Which of a dataset's stints are one person.

An id, or the user's word, settles it. Otherwise the likeliest pairs are joined first, as long as every part
of the joined career fits every other.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from scoutline.people import names
from scoutline.people.descriptions import describe_people
from scoutline.people.evidence import compare, log_odds, spelt_alike
from scoutline.people.matching import SURE

_LIKELY, _WORTH_A_LOOK, _POSSIBLE = 0.7, 0.25, 0.002
# For a short name. A wrong join within a season adds two men's numbers together.
_SURE_IN_A_SEASON = 0.95
_BEYOND_DOUBT = 0.999  # With so much evidence, a boy who played for three of a club's teams is still one boy.
_YEARS_APART = 0.75  # By then a provider has new clubs, prices and heights for many players.
_LEAGUE_MATCHES = 38
_SPARE_MATCHES = 5  # A move between leagues that are out of step adds a few.
_FULL_LEAGUE_ROWS = 150


class _Load(NamedTuple):
    played: float  # Matches, or the fewest that his minutes need.
    longest: float  # The matches of his league so far.
    season: str
    club: str
    key: str
    tournament: bool
    is_spelt_out: bool


@dataclass(frozen=True)
class Doubt:
    one: int
    other: int
    merged: bool
    reason: str


def find_people(
    stints: pl.DataFrame, pins: dict[str, str], among: pl.Series | None = None
) -> tuple[pl.Series, list[Doubt]]:
    """
    Each stint's person as a number, and what was in doubt. `pins` give one person's stints one mark.
    With `among`, only those stints are compared.
    """
    marks = stints["key"].replace_strict(pins, default=None, return_dtype=pl.String).cast(pl.String)
    stints = stints.with_columns(mark=marks.fill_null(stints["source_id"]))
    stint = pl.col("stint")
    firsts = stints.select(pl.when(pl.col("mark").is_null()).then(stint).otherwise(stint.min().over("mark")))
    if not stints["mark"].has_nulls():
        return firsts.to_series(), []
    return _careers(stints, firsts.to_series(), among)


def find_newcomers(
    stints: pl.DataFrame, pins: dict[str, str], known: pl.Series
) -> tuple[pl.Series, list[Doubt]]:
    """
    The same, where `known` already numbers the person of all stints but a few. Those few are compared with
    everyone who has a name like theirs, and only the careers that they join can change.
    """
    if not (is_new := known.is_null()).any():
        return known, []
    spelt = pl.concat([stints["name"], names.name_keys(stints["full_name"])]).str.split(" ")
    words = pl.DataFrame({"stint": pl.concat([stints["stint"]] * 2), "word": spelt}).explode("word")
    words = words.filter(pl.col("word").str.len_bytes() > 1, ~pl.col("word").is_in(names.PARTICLES))
    sounds = words.select(pl.col("word").unique()).with_columns(sound=names.sound(pl.col("word")))
    new_words = sounds.join(words.filter(is_new.gather(words["stint"])), on="word", how="semi")
    alike = words.join(spelt_alike(sounds.join(new_words, on="sound")), on="word", how="semi")
    is_alike = is_new | stints["stint"].is_in(alike["stint"].implode())
    persons, doubts = find_people(stints, pins, is_alike | known.is_in(known.filter(is_alike).implode()))
    has_changed = persons.is_in(persons.filter(is_new).implode())
    numbers = (persons.cast(pl.Int64) + stints.height).zip_with(has_changed, known.cast(pl.Int64))
    return numbers, [doubt for doubt in doubts if has_changed[doubt.one] or has_changed[doubt.other]]


def stint_pairs(stints: pl.DataFrame, firsts: pl.Series, among: pl.Series | None = None) -> pl.DataFrame:
    """`firsts` has the first stint of each stint's person, so far. Two people with ids are never a pair."""
    # An export without contracts was probably saved with the others of its season.
    saved = pl.col("as_of").fill_null(pl.when("is_present").then(pl.col("as_of").median().over("season")))
    # Negative numbers stand for those with an id.
    who = firsts.cast(pl.Int64) - stints.height * stints["mark"].is_not_null().cast(pl.Int64)
    rows = stints.with_columns(as_of=saved, who=who)
    rows = rows if among is None else rows.filter(among)
    people = describe_people(rows, rows["who"])
    pairs = compare(people, people, (pl.col("who") < pl.col("who_right")) & (pl.col("who_right") >= 0))
    pairs = pairs.with_columns(pl.col("who", "who_right") % stints.height)
    one, other = (stints["is_present", "season", "club", "key"][pairs[side]] for side in ("who", "who_right"))
    are_team_mates = (
        (one["season"] == other["season"]) & (one["club"] == other["club"]) & (one["key"] != other["key"])
    )
    # One provider does not give a man two dates of birth.
    born_apart = pl.col("birth").is_in(["other year", "other day", "mistyped day"]).fill_null(False)
    sources = (
        pl.when(~(one["is_present"] & other["is_present"]))
        .then(pl.lit("tables"))
        .when((pl.col("seen") - pl.col("seen_right")).abs() < _YEARS_APART)
        .then(pl.lit("exports"))
        .otherwise(pl.lit("exports years apart"))
    )
    return pairs.with_columns(sources=sources).filter(~born_apart, ~are_team_mates)


def _with_chances(pairs: pl.DataFrame, stints: pl.DataFrame) -> pl.DataFrame:
    """A pair's rivals are the other pairs of either stint that cannot hold together with it."""
    odds = pl.coalesce(
        pl.when(sources=sources).then(log_odds(sources).exp())
        for sources in ("tables", "exports", "exports years apart")
    )
    pairs = pairs.select(one="who", other="who_right", odds=odds).filter(pl.col("odds") >= _POSSIBLE)
    both_ways = pl.concat([pairs, pairs.select(one="other", other="one", odds="odds")])
    strong = both_ways.filter(pl.col("odds") > 0.05)
    # A provider may list one player twice. Either row is he, so they are no rivals.
    in_squad = pl.concat_str("season", "club", "age", "nation")
    copies = stints.select(
        pl.struct("name", pl.coalesce(pl.col("birth_date").cast(str), in_squad, "key")).hash()
    )
    strong = strong.with_columns(copy=copies.to_series().gather(strong["other"]))
    rivals = (
        strong.join(strong, on="one")
        .filter(pl.col("copy") != pl.col("copy_right"))
        .join(both_ways, left_on=["other", "other_right"], right_on=["one", "other"], how="anti")
        .group_by(
            pl.min_horizontal("one", "other").alias("one"), pl.max_horizontal("one", "other").alias("other")
        )
        .agg(rivals=pl.col("odds_right").sum())
    )
    pairs = pairs.with_columns(one=pl.min_horizontal("one", "other"), other=pl.max_horizontal("one", "other"))
    return pairs.join(rivals, on=["one", "other"], how="left").with_columns(
        chance=pl.col("odds") / (1 + pl.col("odds") + pl.col("rivals").fill_null(0))
    )


def _careers(
    stints: pl.DataFrame, firsts: pl.Series, among: pl.Series | None
) -> tuple[pl.Series, list[Doubt]]:
    pairs = _with_chances(stint_pairs(stints, firsts, among), stints)
    possible = set(pairs["one", "other"].iter_rows())
    keys = [pl.lit(stints["key"].gather(pairs[side])) for side in ("one", "other")]
    pairs = pairs.sort(-pl.col("chance").round(9), pl.min_horizontal(keys), pl.max_horizontal(keys))
    pairs = pairs.filter(pl.col("chance") >= _WORTH_A_LOOK)
    loads, seasons = _loads(stints), stints["season"].to_list()
    paired = pl.concat([pairs["one"], pairs["other"]]).cast(firsts.dtype).implode()
    several = stints.select("stint", first=firsts).filter(pl.col("first").is_in(paired))
    several = several.group_by("first").agg("stint").filter(pl.col("stint").list.len() > 1)
    marked: dict[int, list[int]] = dict(several.iter_rows())
    careers: dict[int, list[int]] = {}
    doubts, apart = [], []
    for one, other, chance in pairs["one", "other", "chance"].iter_rows():
        first, second = careers.get(one, [one]), careers.get(other, [other])
        if first is second or not all((min(a, b), max(a, b)) in possible for a in first for b in second):
            continue
        career = first + second
        ours, theirs = ([s for part in half for s in marked.get(part, [part])] for half in (first, second))
        at_once = {seasons[stint] for stint in ours} & {seasons[stint] for stint in theirs}
        played = [_Load(*loads.row(stint)) for stint in ours + theirs if seasons[stint] in at_once]
        if _has_team_mates(played):
            continue
        if chance < _BEYOND_DOUBT and (overload := _overload(played)):
            apart.append(Doubt(one, other, False, overload))
        elif chance < (_SURE_IN_A_SEASON if played and not played[0].is_spelt_out else _LIKELY):
            apart.append(Doubt(one, other, False, "too little else agrees"))
        else:
            careers |= dict.fromkeys(career, career)
            if chance < SURE:
                doubts.append(Doubt(one, other, True, "little but the name agrees"))
    people = firsts.replace({part: min(career) for part, career in careers.items()})
    by_careers = {frozenset((people[doubt.one], people[doubt.other])): doubt for doubt in reversed(apart)}
    return people, doubts + [doubt for both, doubt in by_careers.items() if len(both) == 2]


def _loads(stints: pl.DataFrame) -> pl.DataFrame:
    played, league = pl.coalesce("matches", pl.col("minutes") / 90, 0.0), ["season", "competition"]
    # A whole league shows how long its season was, or how far it has got.
    longest = played.max().over(league)
    return stints.with_columns(
        played=played,
        longest=pl.when(pl.len().over(league) >= _FULL_LEAGUE_ROWS)
        .then(longest)
        .otherwise(longest.clip(_LEAGUE_MATCHES)),
        is_spelt_out=pl.col("name").str.contains(r"^\w\w+ "),
    ).select(_Load._fields)


def _has_team_mates(career: list[_Load]) -> bool:
    """Two rows of one squad are two men."""
    return len({(stint.season, stint.club) for stint in career}) < len({stint.key for stint in career})


def _overload(career: list[_Load]) -> str | None:
    """Why one man cannot have played all this, if he cannot."""
    seasons: dict[str, dict[str, _Load]] = defaultdict(dict)
    for stint in sorted(career):
        if not stint.tournament:
            # A club's cup matches come on top of its league's.
            seasons[stint.season][stint.club] = stint
    for season, clubs in seasons.items():
        played = sum(stint.played for stint in clubs.values())
        longest = max(stint.longest for stint in clubs.values())
        spare = _SPARE_MATCHES if career[0].is_spelt_out else math.ceil(longest / 10)
        if played > longest + spare:
            return f"together they played {played:.0f} matches in {season}"
    return None
