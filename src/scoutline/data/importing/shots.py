"""Imports shot tables. The rows of every import are kept, and the shots and matches are rebuilt from them."""

import polars as pl

from scoutline.data.importing.summary import ImportSummary
from scoutline.domain import schema
from scoutline.domain.errors import InputError
from scoutline.domain.shots import conform_shots, weak_foot_from_habit
from scoutline.domain.text import listed, plural
from scoutline.readers import shots as reader
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.store import files
from scoutline.store.datasets import Draft

recognises = reader.recognises


def run(draft: Draft, sources: list[Source], options: ImportOptions, summary: ImportSummary) -> None:
    held = draft.table("shot_rows")
    new = []
    for source in sources:
        file = reader.read_shots(source, options)
        draft.declare("shots", file.provider)
        new.append(_keyed(file.rows))
        summary.warnings.extend(file.notes)
    rows = _in_order(pl.concat(new if held is None else [held, *new]))
    shots, matches = _shots(rows), _matches(rows)
    if shots.is_empty():
        raise InputError(f"{listed([source.label for source in sources])}: there are no shots.")
    draft.put_table("shot_rows", rows)
    draft.put_table("shots", shots)
    draft.put_table("matches", schema.conform(matches, schema.MATCHES))
    summary.read.append(
        f"Read {plural(len(sources), 'shot table')}. Dataset '{draft.name}' holds "
        f"{plural(shots.height, 'shot')}, "
        f"{plural(matches.height, 'match', 'matches')} and "
        f"{plural(shots['player_id'].drop_nulls().n_unique(), 'player')}."
    )
    if own_goals := rows.height - shots.height:
        summary.skipped.append(f"{plural(own_goals, 'own goal')}: an own goal is no shot.")
    at_odds = matches.filter(pl.col("home_goals") + pl.col("away_goals") != pl.col("goals_seen"))
    if at_odds.height:
        summary.warnings.append(
            f"The shots do not add up to the official score, which stands, in "
            f"{plural(at_odds.height, 'match', 'matches')}: {listed(at_odds['match_id'].to_list())}."
        )


def _keyed(rows: pl.DataFrame) -> pl.DataFrame:
    """Add a `key` by which a shot is known when it is imported again."""
    facts = pl.concat_str("minute", "player_id", "x", "y", separator="|", ignore_nulls=True)
    nth = pl.int_range(pl.len())
    # Outside a match, two tables may well hold shots that look alike: only the same table repeats a shot.
    table = files.digest(rows.select("x", "y", "goal").write_csv().encode())
    key = pl.coalesce(
        pl.format("{} #{}", "match_id", "shot_id"),
        pl.format("{} {} {}", "match_id", facts, nth.over("match_id", facts)),
        pl.format("{} {}", pl.lit(table), nth.cast(pl.String).str.zfill(9)),
    )
    return rows.with_columns(key=key, index=nth.cast(pl.Int32))


def _in_order(rows: pl.DataFrame) -> pl.DataFrame:
    in_match = pl.col("match_id").is_not_null()
    order = ("period", "minute", pl.col("shot_id").cast(pl.Int64, strict=False), "index")
    return rows.unique("key", keep="last").sort(
        "match_id", *(pl.when(in_match).then(column) for column in order), "key", nulls_last=True
    )


def _shots(rows: pl.DataFrame) -> pl.DataFrame:
    shots = rows.filter(~pl.col("own_goal"))
    # A table gives the passer only by name, so he is looked for among his team's shooters.
    passers = (
        rows.group_by("team", assist_player="player")
        .agg(passer=pl.when(pl.col("player_id").n_unique() == 1).then(pl.col("player_id").first()))
        .drop_nulls("assist_player")
    )
    minute, team = pl.col("minute"), pl.col("team")
    again = (minute == minute.shift()) & (team == team.shift())
    timed = pl.all_horizontal(pl.col("match_id", "minute", "team").is_not_null())
    return conform_shots(
        shots.join(
            passers, ["team", "assist_player"], "left", nulls_equal=True, maintain_order="left"
        ).with_columns(
            index=pl.int_range(pl.len()).over("match_id"),
            assist_player_id="passer",
            weak_foot=weak_foot_from_habit(),
            follow_up=pl.when(timed).then(again.over("match_id").fill_null(False)),
        )
    )


def _matches(rows: pl.DataFrame) -> pl.DataFrame:
    def known(name: str) -> pl.Expr:
        return pl.col(name).drop_nulls().first()

    def team_at(side: str) -> pl.Expr:
        return known(side).fill_null(pl.col("team").filter(pl.col("side") == side).first())

    def other_than(team: pl.Expr) -> pl.Expr:
        return pl.col("team").filter(pl.col("team").ne_missing(team)).min()

    # Where the table does not say who was at home, the teams stand in alphabetical order.
    home = team_at("home").fill_null(other_than(team_at("away")))
    away = team_at("away").fill_null(other_than(home))
    scored = pl.col("goal") | pl.col("own_goal")
    for_home = (pl.col("team") == home) != pl.col("own_goal")
    countable = pl.col("team").is_not_null().all()
    return (
        rows.drop_nulls("match_id")
        .group_by("match_id")
        .agg(
            *map(known, ("date", "season", "competition")),
            home=home,
            away=away,
            home_goals=known("home_goals").fill_null(pl.when(countable).then((scored & for_home).sum())),
            away_goals=known("away_goals").fill_null(pl.when(countable).then((scored & ~for_home).sum())),
            goals_seen=scored.sum(),
            tournament=pl.lit(False),
        )
        .sort("date", "match_id")
    )
