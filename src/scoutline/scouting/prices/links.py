"""The links as the user sees them: what is in doubt first."""

import polars as pl

from scoutline.data import linking, prices
from scoutline.data.transfers import transfers
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed, plural
from scoutline.profiles.prices import SHELF_LIFE, last_days
from scoutline.scouting.answer import Answer
from scoutline.scouting.prices.questions import Link

_REGULAR_MINUTES = 450
_ORDER = pl.Enum(["doubtful", "corrected", "linked", "own sheet", "not found"])
_HEADLINE = (
    "player_id",
    "player",
    "team",
    "status",
    "transfermarkt_id",
    "score",
    "value",
    "value_date",
    "candidate",
)
_OF_A_TRANSFER = ("player", "age", "season", "window", "from_club", "to_club", "kind", "fee", "value")


def link(data: View, asked: Link) -> Answer:
    notes: list[str] = []
    if asked.is_a_change:
        corrections = {**asked.set, **dict.fromkeys(asked.unlink)}
        notes = linking.apply(
            data, list(asked.paths), corrections, asked.season, asked.clear, asked.mapping, asked.encoding
        )
        data = data.reopened()
    has_transfers = prices.brought(data, "transfers") is not None
    if has_transfers:
        notes = [*notes, _about_transfers(transfers(data))]
    has_prices = any(prices.brought(data, kind) is not None for kind in ("players", "sheet"))
    if asked.transfers or (has_transfers and not has_prices and not data.linked_metrics):
        if not has_transfers:
            raise InputError(f"No transfers are linked to dataset '{data.name}' yet. Give their files.")
        rows = transfers(data).sort("date", "fee", descending=True, nulls_last=True, maintain_order=True)
        return Answer(f"Transfers linked to dataset '{data.name}'", rows, tuple(notes), _OF_A_TRANSFER)
    return _report(data, notes, cleared=asked.clear)


def _about_transfers(moves: pl.DataFrame) -> str:
    paid = moves.filter(pl.col("fee") > 0, kind="transfer").height
    free, loans = (moves.filter(kind=kind).height for kind in ("free", "loan"))
    return (
        f"Transfers: {plural(moves.height, 'move')}, of which {paid:,} had a known fee, {free:,} were "
        f"free and {loans:,} were loans. {moves['player_id'].count():,} are of players in this dataset. "
        "Returns from loan are not counted."
    )


def _report(data: View, notes: list[str], cleared: bool) -> Answer:
    profiles = data.profiles
    players, own = prices.brought(data, "players"), prices.own_rows(data)
    if (
        players is None
        and own is None
        and (metrics := [m for m in data.linked_metrics if m.key in data.metrics])
    ):
        rows = profiles.select("player_id", "player", "team", "season", *(m.comparable() for m in metrics))
        rows = rows.filter(pl.any_horizontal(pl.col(m.key).is_not_null() for m in metrics))
        title = f"Measures linked to dataset '{data.name}', with counts per 90"
        return Answer(title, rows, tuple(notes), tuple(rows.columns[1:10]))
    if players is None and own is None and not cleared:
        raise InputError(
            f"Nothing is linked to dataset '{data.name}' yet. Give the path of the files with prices."
        )
    latest = (
        profiles.sort(
            pl.col("season").replace_strict({s: rank for rank, s in enumerate(data.seasons)}),
            maintain_order=True,
        )
        .group_by("player_id")
        .agg(
            pl.col(
                "player", "gender", "team", "season", "value", "value_date", "wage", "contract_until"
            ).last(),
            pl.max("minutes"),
        )
    )
    rows = (
        prices.links(data)
        .join(latest, on="player_id")
        .join(_described(players), on="candidate_id", how="left")
    )
    if players is not None:
        notes = [*_coverage(rows), *_what_holds_when(data), *notes]
    if own is not None:
        in_sheet = pl.col("player_id").is_in(own["player_id"].drop_nulls().to_list()) & (
            pl.col("status") == "not found"
        )
        rows = rows.with_columns(status=pl.when(in_sheet).then(pl.lit("own sheet")).otherwise("status"))
        notes = [*notes, *_on_the_sheet(own, data)]
    if players is None:
        rows = rows.filter(status="own sheet")
    rows = rows.sort(
        pl.col("status").cast(_ORDER),
        "minutes",
        "player_id",
        descending=[False, True, False],
        nulls_last=True,
    )
    first = ["player_id", "transfermarkt_id", "score", "status"]
    return Answer(
        f"Prices for dataset '{data.name}'",
        rows.select(*first, pl.exclude(*first, "gender")),
        tuple(notes),
        _HEADLINE,
    )


def _described(players: pl.DataFrame | None) -> pl.DataFrame:
    if players is None:
        return pl.DataFrame(schema={"candidate_id": pl.Int64, "candidate": pl.String})
    words = pl.concat_str(
        "name",
        "birth_date",
        "nation",
        pl.format("id {}", "transfermarkt_id"),
        separator=", ",
        ignore_nulls=True,
    )
    return players.select(candidate_id="transfermarkt_id", candidate=words)


def _coverage(rows: pl.DataFrame) -> list[str]:
    def share(people: pl.DataFrame) -> str:
        return f"{people['transfermarkt_id'].count() / people.height:.1%}"

    if (rows := rows.filter(pl.col("gender").ne_missing("women"))).is_empty():
        return ["Transfermarkt's tables list only men. Bring a sheet of your own."]
    regulars = rows.filter(pl.col("minutes") >= _REGULAR_MINUTES)
    among = (
        f", and {share(regulars)} of those with {_REGULAR_MINUTES} minutes in a season"
        if regulars.height
        else ""
    )
    notes = [
        f"Linked {rows['transfermarkt_id'].count():,} of {plural(rows.height, 'player')}: "
        f"{share(rows)}{among}."
    ]
    if doubtful := rows.filter(status="doubtful").height:
        notes.append(
            Notice(
                "doubtful_links",
                "{count} left unlinked and listed first. Settle one with {command:link set}.",
                count=plural(doubtful, "doubtful match is", "doubtful matches are"),
            )
        )
    return notes


def _what_holds_when(data: View) -> list[str]:
    if prices.brought(data, "valuations") is None:
        return [
            "Without the player_valuations table, values are known only for the season in which the files "
            "were made."
        ]
    return [
        f"A value is his last valuation by the end of that season, if at most {SHELF_LIFE.days // 365} "
        "years old. Transfermarkt's contracts are attached only to the season in which the files were made."
    ]


def _on_the_sheet(own: pl.DataFrame, data: View) -> list[str]:
    notes = [f"Your own prices: {own['player_id'].count():,} of {plural(own.height, 'row')} fit a player."]
    if problems := [f"{name} {problem}" for name, problem in own["player", "problem"].drop_nulls().rows()]:
        notes.append(f"Left out: {'; '.join(problems[:20])}. Give such rows a team or a player_id.")
    if moved := [f"{name} ({team})" for name, team in own.filter("other_club")["player", "team"].rows()]:
        notes.append(f"Check these. They match by name, but the data has another club: {listed(moved, 20)}.")
    seasons = data.imported_profiles.select("player_id", last_days(data.imported_profiles["season"]))
    late = own.join(seasons.group_by("player_id").max(), on="player_id", maintain_order="left").filter(
        pl.col("valid_from") > pl.col("last_day")
    )
    if late.height:
        notes.append(
            Notice(
                "late_prices",
                "Dated after his last season here, so not used: {names}. "
                "To use them for an earlier season, give {option:season}.",
                names=listed(late["player"].to_list(), 5),
            )
        )
    return notes
