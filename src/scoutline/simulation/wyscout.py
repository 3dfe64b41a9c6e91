"""A made-up league as files in Wyscout's public layout, to try the real reader at any size."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from polars import col

from scoutline.domain import pitch, progress
from scoutline.domain.schema import MatchData
from scoutline.readers.wyscout.events import FLAG_TAGS, OTHER_TAGS, SUBEVENTS
from scoutline.simulation.league import League

_FIRST_COMPETITION = 9001  # Clear of the real ones.
_EVENT_NAMES = {
    1: "Duel",
    2: "Foul",
    3: "Free Kick",
    4: "Goalkeeper leaving line",
    6: "Offside",
    7: "Others on the ball",
    8: "Pass",
    9: "Save attempt",
    10: "Shot",
}


def write_wyscout(league: League, folder: str | Path) -> None:
    """One events file and one matches file for each batch, then the players, teams and competitions."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    clubs = league.true_teams()
    teams = {name: number for number, name in enumerate(clubs["team"], 1)}
    names = clubs["competition"].unique(maintain_order=True)
    competitions = {name: number for number, name in enumerate(names, _FIRST_COMPETITION)}
    jobs = league.plan().jobs
    for batch, job in enumerate(progress.track(jobs, "Playing the matches", len(jobs))):
        data = job()
        _events(data.events, teams).write_json(folder / f"events_{batch:04d}.json")
        _write(folder / f"matches_{batch:04d}.json", list(_matches(data, teams, competitions)))
    _players(league.true_players()).write_json(folder / "players.json")
    _write(folder / "teams.json", [{"wyId": teams[name], "name": name, "type": "club"} for name in teams])
    listed = [
        {"wyId": number, "name": name, "format": "Domestic league"} for name, number in competitions.items()
    ]
    _write(folder / "competitions.json", listed)


def _write(path: Path, entries: list[dict[str, Any]]) -> None:
    path.write_text(json.dumps(entries), encoding="utf-8")


def _number(player_id: str) -> pl.Expr:
    return col(player_id).str.extract(r"(\d+)$").cast(pl.Int64)


def _subevent() -> pl.Expr:
    """The reader's table, backwards. The most exact fit comes first; pressures have none."""
    fits = sorted(SUBEVENTS.items(), key=lambda entry: (entry[1][2] is None, entry[1][1] is None))
    subtype = pl.when(col("subtype") != "cross", col("set_piece").is_not_null()).then(pl.lit("simple"))
    wanted = (col("type"), subtype.otherwise(col("subtype").cast(pl.String)), col("set_piece"))
    return pl.coalesce(
        pl.when(*(column == name for column, name in zip(wanted, names, strict=True) if name)).then(code)
        for code, names in fits
    )


def _events(events: pl.DataFrame, teams: dict[str, int]) -> pl.DataFrame:
    tagged = {tag: col(flag) for flag, tag in FLAG_TAGS.items()} | {
        OTHER_TAGS["goal"]: col("goal") | ((col("type") == "save") & ~col("success")),
        OTHER_TAGS["take_on_left"]: col("take_on"),
        OTHER_TAGS["high"]: col("high"),
        OTHER_TAGS["accurate"]: col("success"),
        OTHER_TAGS["inaccurate"]: ~col("success"),
        **{OTHER_TAGS[part]: col("body_part") == part for part in ("left_foot", "right_foot", "head")},
        **{OTHER_TAGS[card]: col("card") == card for card in ("yellow", "second_yellow", "red")},
    }
    tags = pl.concat_list(pl.when(applies).then(pl.lit(tag, pl.Int16)) for tag, applies in tagged.items())

    def point(x: pl.Expr, y: pl.Expr) -> pl.Expr:
        across, along = 100 - y * (100 / pitch.WIDTH), x * (100 / pitch.LENGTH)
        return pl.struct(y=across.round().cast(pl.Int8), x=along.round().cast(pl.Int8))

    kind = col("code") // 10
    return (
        events.with_columns(code=_subevent())
        .drop_nulls("code")
        .select(
            eventId=kind,
            eventName=kind.replace_strict(_EVENT_NAMES),
            subEventId="code",
            tags=tags.list.drop_nulls().list.eval(pl.struct(id=pl.element())),
            playerId=_number("player_id"),
            positions=pl.concat_list(
                point(col("x"), col("y")), point(pl.coalesce("end_x", "x"), pl.coalesce("end_y", "y"))
            ),
            matchId=col("match_id").cast(pl.Int64),
            teamId=col("team").replace_strict(teams),
            matchPeriod=pl.format("{}H", "period"),
            eventSec=col("second").clip(0),
            id=col("match_id").cast(pl.Int64) * 10_000 + col("index"),
        )
    )


def _matches(
    data: MatchData, teams: dict[str, int], competitions: dict[str, int]
) -> Iterator[dict[str, Any]]:
    breaks = data.events.filter(period=1).group_by("match_id").agg(half_time=col("clock").max())
    men = data.appearances.join(breaks, on="match_id", maintain_order="left").with_columns(
        number=_number("player_id"),
        minute=45 + ((col("clock_on") - col("half_time")) / 60).round().cast(pl.Int64),
    )
    sides = men.rows_by_key(["match_id", "team"], named=True)
    for match in data.matches.iter_rows(named=True):
        yield {
            "wyId": int(match["match_id"]),
            "label": f"{match['home']} - {match['away']}, {match['home_goals']} - {match['away_goals']}",
            "dateutc": f"{match['date']} 15:00:00",
            "competitionId": competitions[match["competition"]],
            "seasonId": int(match["season"][:4]),
            "teamsData": {
                str(teams[match[side]]): {
                    "teamId": teams[match[side]],
                    "side": side,
                    "score": match[f"{side}_goals"],
                    "formation": _formation(sides[match["match_id"], match[side]]),
                }
                for side in ("home", "away")
            },
        }


def _formation(men: list[dict[str, Any]]) -> dict[str, Any]:
    starters, bench = ([man for man in men if man["started"] == started] for started in (True, False))
    # Each substitute is paired with a starter who left at that moment.
    arrivals = sorted(bench, key=lambda man: man["clock_on"])
    moments = {man["clock_on"] for man in bench}
    departures = sorted(
        (man for man in starters if man["clock_off"] in moments), key=lambda man: man["clock_off"]
    )
    return {
        "lineup": [{"playerId": man["number"]} for man in starters],
        "bench": [{"playerId": man["number"]} for man in bench],
        "substitutions": [
            {"playerIn": on["number"], "playerOut": off["number"], "minute": on["minute"]}
            for on, off in zip(arrivals, departures, strict=False)
        ],
    }


def _players(players: pl.DataFrame) -> pl.DataFrame:
    names = col("player").str.splitn(" ", 2).struct
    return players.select(
        "foot",
        "height",
        "weight",
        wyId=_number("player_id"),
        shortName="player",
        firstName=names[0],
        lastName=names[1],
        birthDate=col("birth_date").cast(pl.String),
        role=pl.struct(code2=col("line").replace("MF", "MD")),
    )
