"""Imports shot tables. The rows of every import are kept, and the shots and matches are rebuilt from them."""

import polars as pl

from scoutline.domain import schema
from scoutline.domain.errors import InputError
from scoutline.domain.seasons import UNDATED
from scoutline.domain.shots import conform_shots, weak_foot_from_habit
from scoutline.domain.text import fold, listed, plural
from scoutline.importing import shots_standing
from scoutline.importing.pieces import rows_of, stored_piece, with_labels
from scoutline.importing.summary import ImportSummary
from scoutline.readers import shots as reader
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.store import files
from scoutline.store.datasets import Draft
from scoutline.store.manifest import Import, Piece

recognises = reader.recognises


def run(
    draft: Draft, sources: list[Source], options: ImportOptions, summary: ImportSummary
) -> tuple[Import, list[Piece]]:
    pieces, providers = [], set()
    read = [reader.read_shots(source, options) for source in sources]
    # An option renames the files' one season or competition. It does not fold several into one.
    labels = {
        label: given
        for label, given in (("season", options.season), ("competition", options.competition))
        if given and len({name for file in read for name in file.rows[label].unique()}) == 1
    }
    for source, file in zip(sources, read, strict=True):
        if file.rows["own_goal"].all():
            raise InputError(f"{source.label}: there are no shots.")
        providers.add(file.provider)
        rows = with_labels(file.rows, labels).with_columns(index=pl.int_range(pl.len(), dtype=pl.Int32))
        pieces.append(stored_piece(draft.storage, source.label, rows, {"file": files.digest(source.read())}))
        summary.warnings.extend(file.notes)
        if options.gender:
            # Shots have no column for it, so it is kept as a fact of their competitions.
            corrections = draft.manifest.facts.setdefault("competitions", {})
            for name in rows["competition"].drop_nulls().unique():
                corrections.setdefault(fold(name), {})["gender"] = options.gender
    if len(providers) > 1:
        raise InputError("Understat's shots and other shot tables cannot share a dataset. Import them apart.")
    return Import(kind="shots", source=providers.pop()), pieces


def relabelled(draft: Draft, piece: Piece, labels: dict[str, str]) -> Piece:
    rows = with_labels(rows_of(draft.storage, piece), labels)
    return stored_piece(draft.storage, piece.label, rows, piece.facts)


def settle(draft: Draft, imports: list[Import], summary: ImportSummary) -> tuple[int, int, int]:
    """Store the shots that stand. Returns how many the last import brought, updated and dropped."""
    pieces = [(one, piece) for one in imports for piece in draft.storage.pieces(one)]
    held = shots_standing.outlined(rows_of(draft.storage, pieces[0][1]).clear().drop("key", strict=False), 0)
    before = updated = 0
    for number, (one, piece) in enumerate(pieces):
        new = shots_standing.outlined(rows_of(draft.storage, piece), number).select(held.columns)
        same_file = [n for n in range(number) if pieces[n][1].facts["file"] == piece.facts["file"]]
        again = held.filter(pl.col("table").is_in(same_file))
        if again.height and not (set(new["season"]) - {UNDATED}):
            new = new.with_columns(season=pl.lit(again["season"][0]))
        held, replacing = shots_standing.after(held.filter(~pl.col("table").is_in(same_file)), new)
        if one is imports[-1]:
            updated += min(len(replacing) + again.height, new.height)
        else:
            before = held.height
    for one in imports:
        own = [number for number, (owner, _) in enumerate(pieces) if owner is one]
        one.in_use = int(held["table"].is_in(own).sum())
    _store(draft, _in_order(held), summary)
    brought = max(imports[-1].in_use - updated, 0)
    return brought, updated, max(before + brought - held.height, 0)


def _store(draft: Draft, rows: pl.DataFrame, summary: ImportSummary) -> None:
    shots, matches = _shots(rows), _matches(rows)
    draft.put_table("shot_rows", rows)
    draft.put_table("shots", shots)
    draft.put_table("matches", schema.conform(matches, schema.MATCHES))
    summary.read.append(
        f"Dataset '{draft.name}' holds "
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


def _in_order(rows: pl.DataFrame) -> pl.DataFrame:
    in_match = pl.col("match_id").is_not_null()
    # A match that came in parts takes the latest season and competition that any of them gave.
    given = {"season": pl.col("season").replace(UNDATED, None), "competition": pl.col("competition")}
    rows = rows.with_columns(
        pl.coalesce(pl.when(in_match).then(value.last(ignore_nulls=True).over("match_id")), label).alias(
            label
        )
        for label, value in given.items()
    )
    order = ("period", "minute", pl.col("shot_id").cast(pl.Int64, strict=False), "index")
    return rows.sort(
        "match_id", *(pl.when(in_match).then(column) for column in order), "line", nulls_last=True
    ).drop("table", "line", "own_id", "match")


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
