"""Shot tables: Understat's, Opta's, and any other with a location and an outcome."""

import hashlib
from dataclasses import dataclass

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import joined
from scoutline.domain.seasons import UNDATED, parse_season
from scoutline.domain.series import in_one_spelling
from scoutline.domain.shots import conform_shots
from scoutline.domain.text import fold, plural
from scoutline.readers.grids import read_grid
from scoutline.readers.plan import ImportOptions
from scoutline.readers.shots import layout, soccerdata
from scoutline.readers.shots.cells import Cells, read_mapping, translated, word
from scoutline.readers.shots.pitch import PITCHES, facing_goal, guess_pitch
from scoutline.readers.sources import Source
from scoutline.readers.tables.periods import season_in, understat_season

_FLAGS = ("solo", "first_time", "under_pressure", "counter_attack", "one_on_one", "big_chance")


@dataclass(frozen=True)
class ShotFile:
    provider: str  # The prefix of its player ids.
    # The shot table's columns, and: shot_id, own_goal, player, assist_player, and the facts of the match.
    rows: pl.DataFrame
    notes: tuple[str, ...]  # What was assumed or left out.


def recognises(header: set[str]) -> bool:
    """By its location alone, so that a table without outcomes is told what it lacks."""
    has = {name: bool(header.intersection(names.split())) for name, names in layout.HEADERS.items()}
    return (has["x"] and has["y"]) or (has["location"] and has["outcome"])


def read_shots(source: Source, options: ImportOptions) -> ShotFile:
    mapping = read_mapping(options.mapping)
    cells = Cells(read_grid(source, mapping.columns.values()), mapping.columns)
    for name in ("location", "outcome") if _in_one_cell(cells) else ("x", "y", "outcome"):
        if not cells.has(name) or cells.text(name).is_null().all():
            examples = ", ".join(layout.HEADERS[name].split()[:4])
            raise InputError(
                f"{source.label}: a shot table needs a filled {name} column, such as {examples}."
            )
    if layout.SOCCERDATA_HEADERS.issubset(cells.grid.keys):
        cells = soccerdata.restored(cells)
    understat = any(
        names.issubset(cells.grid.keys) for names in (layout.UNDERSTAT_HEADERS, layout.SOCCERDATA_HEADERS)
    )
    provider = "understat" if understat else "shots"
    cells.refuse(
        translated(cells.text("event"), word) == "pass", "event", "is no shot. Keep only the shots' rows"
    )
    outcomes = _outcomes(cells)
    x, y, notes = _locations(cells, mapping.pitch or ("fractions" if understat else None))
    described = pl.DataFrame({"x": x, "y": y, "goal": outcomes == "goal"}).hstack(_circumstances(cells))
    context = _match_facts(cells, options, understat).hstack(_people(cells, provider))
    rows = described.hstack(context).with_columns(
        own_goal=(outcomes == "own_goal") | cells.flags("own_goal").fill_null(False),
        shot_id=cells.identifiers("shot_id"),
        provider_xg=_provider_xg(cells),
    )
    notes += _gaps(rows)
    shoot_out = translated(cells.text("period"), word).is_in(layout.SHOOT_OUT).fill_null(False)
    if shoot_out.any():
        notes.append(f"left out {plural(int(shoot_out.sum()), 'shoot-out kick')}")
    rows = rows.filter(~shoot_out)
    shots = conform_shots(rows)
    rows = shots.hstack(rows.drop(shots.columns, strict=False))
    encoding = (
        joined([f"{source.label}:", remark]) for remark in cells.grid.encoding_remarks(rows["player"])
    )
    return ShotFile(provider, rows, (*(f"{source.label}: {note}." for note in notes), *encoding))


def _gaps(rows: pl.DataFrame) -> list[str]:
    lacking = {
        "situation": "no situation that we know, so any penalty among them is taken for an ordinary shot",
        "header": "no body part that we know",
    }
    counts = {name: rows[name].null_count() for name in lacking}
    return [
        f"for {plural(counts[name], 'shot')} there is {what}"
        for name, what in lacking.items()
        if counts[name]
    ]


def _outcomes(cells: Cells) -> pl.Series:
    outcomes, text = cells.meanings("outcome", layout.OUTCOMES), cells.text("outcome")
    if (outcomes.drop_nulls() == "goal").all() and outcomes.is_null().equals(
        text.is_null(), check_names=False
    ):
        return outcomes.fill_null("no_goal")  # Only the goals are marked.
    cells.refuse(outcomes.is_null(), "outcome", "is not a shot's outcome. Write 1 or Goal, and 0 or Miss")
    return outcomes


def _in_one_cell(cells: Cells) -> bool:
    return cells.has("location") and not cells.has("x")


def _split_location(cells: Cells) -> tuple[pl.Series, pl.Series]:
    text = cells.text("location")
    x, y = (
        text.str.extract_groups(r"^[\[(]? *(-?\d+\.?\d*)[,; ]+(-?\d+\.?\d*)").struct.unnest().cast(pl.Float64)
    )
    cells.refuse(x.is_null() & text.is_not_null(), "location", "is not a pair of numbers")
    return x.alias("x"), y.alias("y")


def _locations(cells: Cells, units: str | None) -> tuple[pl.Series, pl.Series, list[str]]:
    x_field, y_field = ("location", "location") if _in_one_cell(cells) else ("x", "y")
    x, y = _split_location(cells) if _in_one_cell(cells) else (cells.numbers("x"), cells.numbers("y"))
    pitch = PITCHES[units] if units else guess_pitch(x, y, cells.grid.label)
    notes = [] if units else [f"locations were read as {pitch.name}"]
    cells.refuse(pitch.outside(x, y.clip(0, 0)), x_field, f"is off the pitch, in {pitch.name}")
    cells.refuse(pitch.outside(x, y), y_field, f"is off the pitch, in {pitch.name}")
    x, y, turned = facing_goal(*pitch.metres(x, y))
    if turned:
        notes.append(f"{plural(turned, 'shot')} in the left half were taken to be at the left-hand goal")
    if unplaced := int((x.is_null() | y.is_null()).sum()):
        notes.append(f"no location, and so no xG, for {plural(unplaced, 'shot')}")
    return x, y, notes


def _provider_xg(cells: Cells) -> pl.Series:
    values = cells.numbers("provider_xg")
    cells.refuse(~values.is_between(0, 1), "provider_xg", "is not a chance from 0 to 1")
    return values


def _circumstances(cells: Cells) -> pl.DataFrame:
    def first_flagged(*names: str) -> pl.Expr:
        return pl.coalesce(pl.when(cells.flags(name)).then(pl.lit(name)) for name in names)

    def unless_flagged(value: str, *names: str) -> pl.Expr:
        return pl.lit(value if any(map(cells.has, names)) else None, pl.String)

    set_pieces = ("penalty", "free_kick", "corner", "set_piece", "throw_in")
    body_part = pl.coalesce(
        cells.meanings("body_part", layout.BODY_PARTS),
        first_flagged("head", "left_foot", "right_foot", "other"),
        unless_flagged("foot", "head"),
    )
    named = cells.text("assist_player").is_not_null()
    assisted = named if named.any() else cells.flags("assisted")
    columns = {
        "body_part": pl.when(body_part != "foot").then(body_part),
        "header": body_part.is_in(["head", "other"]),
        "situation": pl.coalesce(
            first_flagged(*set_pieces),
            cells.meanings("situation", layout.SITUATIONS),
            unless_flagged("open_play", *set_pieces),
        ),
        "technique": pl.coalesce(
            cells.meanings("technique", layout.TECHNIQUES),
            first_flagged("volley"),
            unless_flagged("normal", "volley"),
        ),
        "assisted": pl.lit(assisted),
        **{name: pl.lit(cells.flags(name)) for name in _FLAGS},
    }
    if cells.has("last_action"):
        kind = cells.meanings("last_action", layout.ASSISTS).fill_null("pass")
        columns["assist"] = pl.when(assisted).then(kind).when(~assisted).then(pl.lit("none"))
        columns["last_action"] = pl.lit(cells.meanings("last_action", layout.LAST_ACTIONS).fill_null("other"))
    return pl.select(values.alias(name) for name, values in columns.items())


def _match_facts(cells: Cells, options: ImportOptions, understat: bool) -> pl.DataFrame:
    def season(text: str) -> str:
        try:
            return parse_season(understat_season(text, False) if understat else season_in(text) or text)
        except InputError as error:
            raise InputError(f"{cells.grid.label}: {error}") from error

    (home, away, team), dates = (
        in_one_spelling(*map(cells.text, ("home", "away", "team"))),
        cells.dates("date"),
    )
    side = cells.meanings("side", layout.SIDES)
    seasons = translated(cells.identifiers("season"), season)
    minutes = cells.identifiers("minute").str.extract(r"^([0-9]{1,3})\b").cast(pl.Int32)
    cells.refuse(minutes.is_null() & cells.text("minute").is_not_null(), "minute", "is not a minute")
    league = _league_in(cells.grid.label) if understat else None
    return pl.select(
        match_id=pl.coalesce(
            cells.identifiers("match_id"), dates.cast(pl.String) + " " + home + " v " + away
        ),
        date=dates,
        season=seasons.fill_null(parse_season(options.season or UNDATED)),
        competition=pl.coalesce(cells.text("competition"), pl.lit(options.competition or league, pl.String)),
        home=home,
        away=away,
        home_goals=cells.numbers("home_goals").cast(pl.Int32, strict=False),
        away_goals=cells.numbers("away_goals").cast(pl.Int32, strict=False),
        team=pl.coalesce(team, pl.when(side == "home").then(home).when(side == "away").then(away)),
        side=side,
        period=cells.meanings("period", layout.PERIODS),
        minute=minutes,
        clock=minutes * 60,
    )


def _league_in(label: str) -> str | None:
    words = f" {fold(label)} "
    found = [
        (words.rfind(f" {key} "), league) for key, league in layout.LEAGUES.items() if f" {key} " in words
    ]
    return max(found)[1] if found else None


def _people(cells: Cells, provider: str) -> pl.DataFrame:
    names = cells.text("player")
    derived = translated(names, lambda name: hashlib.sha256(fold(name).encode()).hexdigest()[:8])
    ids = cells.identifiers("player_id").fill_null(derived)
    return pl.select(
        player_id=pl.when(ids.str.contains(":")).then(ids).otherwise(f"{provider}:" + ids),
        player=names.fill_null(ids),
        assist_player=cells.text("assist_player"),
    )
