"""One player's page: its words and its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.deals import ANY_BUYER
from scoutline.data.players import latest_row
from scoutline.data.projection import Destination, buying_club
from scoutline.data.view import View
from scoutline.domain.columns import COLUMNS, UNKNOWN, heading
from scoutline.domain.notices import kind_of
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import dated
from scoutline.domain.text import brief_number, brief_range, format_day, format_money
from scoutline.models.projection.seasons import Moves
from scoutline.profiles.highlights import highlights, season_figures
from scoutline.scouting import export, video
from scoutline.scouting.money import deal
from scoutline.scouting.money.costs import costs
from scoutline.scouting.money.questions import DealTerms, WageFigures
from scoutline.scouting.players.percentiles import radar
from scoutline.scouting.projection.figures import LEVEL_AND_MINUTES, central, figures
from scoutline.scouting.replace import evidence
from scoutline.scouting.reports.dossiers import Dossier
from scoutline.scouting.reports.views import disagreements, summary, would_pass
from scoutline.store.department import Report

_FACTS = ("similarity", "level", "projected_level", "potential", "chance", "age", "minutes", "foot")
_MOST_PROJECTED = 6


@dataclass(frozen=True)
class Candidate:
    figures: dict[str, Any]  # His profile, with what a list says of him. A name alone, if the data lacks him.
    dossier: Dossier = field(default_factory=Dossier)
    data: View | None = None
    percentiles: pl.DataFrame | None = None  # His percentiles.
    added: str = ""  # For a man whom the brief did not find: that, and what he fails.
    has_dropped_out: bool = False  # A saved list has him, but its brief no longer finds him.
    buyer: Destination | None = None  # Default: our club.
    terms: DealTerms | None = None  # Default: the board's, or our estimates.
    wages: WageFigures | None = None
    notes: Sequence[Sequence[str]] = ()  # Each with its day and author.

    @cached_property
    def place(self) -> Destination | None:
        return self.buyer or (
            buying_club(self.data, None, "for_team", self.figures["gender"]) if self.data else None
        )

    @cached_property
    def deal(self) -> dict[str, Any] | None:
        """What he would cost."""
        if not (data := self.data) or not self.figures.get("player_id"):
            return None
        rows = np.array([latest_row(data, self.figures["player_id"])])
        move = costs(data, rows, [self.place or ANY_BUYER], self.terms, self.wages).row(0, named=True)
        return move if move["fee"] is not None else None

    @property
    def wage(self) -> float | None:
        """What he would earn with us."""
        target = self.dossier.target
        return (self.deal or {}).get("wage") or (target and target.wage) or self.figures.get("wage") or None

    @property
    def name(self) -> str:
        return str(self.figures["player"])

    def shown(self, key: str) -> str:
        return COLUMNS[key].show(self.figures.get(key))

    @property
    def video(self) -> str | None:
        return video.address(video.pattern_of(self.data.store.workspace), self.figures) if self.data else None

    @property
    def objection(self) -> str:
        """What must be said before he is recommended."""
        reports = self.dossier.reports
        if would_pass(reports):
            return f"The scouts would pass on {self.name} ({summary(reports)})."
        return f"On today's data, {self.name} would no longer be on this list." * self.has_dropped_out

    @property
    def is_rejected(self) -> bool:
        return bool(self.dossier.target and self.dossier.target.outcome == "rejected")


def number(value: Any, form: str = "{:,.0f}") -> str:
    return UNKNOWN if value is None else form.format(value)


def money(amount: float | None) -> str:
    return UNKNOWN if amount is None else format_money(amount) if amount else "Free"


def described(player: dict[str, Any]) -> str:
    position = NAMES.get(player.get("position") or "", "").capitalize()
    season = dated(player["season"]) if player.get("season") else ""
    return " · ".join(filter(None, [position, player["team"], player.get("competition"), season]))


def facts(man: Candidate) -> list[tuple[str, str]]:
    figure, target = man.figures.get, man.dossier.target
    is_dated = figure("value_date") and figure("value") == figure("estimated_value")
    valued = f" ({figure('value_date'):%b %Y})" if is_dated else ""
    known = [
        *((COLUMNS[key].label, man.shown(key)) for key in _FACTS),
        ("Value" + valued, price_of(man.figures)),
        ("Asking price", money(target.asking_price if target else None)),
        ("Wage a week", money(man.wage if man.terms else (target and target.wage) or figure("wage") or None)),
        ("Contract", man.shown("contract_until")),
    ]
    return [(name, value) for name, value in known if value != UNKNOWN]


def signature(report: Report) -> str:
    day = report.date and format_day(report.date)
    grade = report.grade and f"{report.grade:g}/10"
    # The words come last: after a name in Arabic or Hebrew, a number would be drawn on its wrong side.
    parts = [day, grade, (report.recommendation or "").capitalize(), report.author or "No name", report.match]
    return " · ".join(str(part) for part in parts if part)


def page(
    man: Candidate,
    key: str,
    outgoing: Candidate | None = None,
    tables: Sequence[Any] = (),
    case: Sequence[Any] = (),
) -> dict[str, Any]:
    """`key` names his pictures. `case` has titles and their sentences."""
    figure, reports = man.figures.get, man.dossier.reports
    other = outgoing.name if outgoing else ""
    reasons = [(f"Like {other}", figure("likenesses")), (f"Unlike {other}", figure("gaps"))]
    more = [
        ("Not available", man.dossier.unavailable and str(man.dossier.unavailable)),
        ("Cost", _cost(man) if not case else None),
        ("Potential", figure("future")),
        ("Trend", figure("trend")),
        ("Shot stopping" if figure("position") == "GK" else "Finishing", figure("finishing")),
    ]
    more += [("Take care", "; ".join(figure("caveats") or []))]
    more += [line for text, by in man.notes for line in (("Scout's note", text), ("Written", by))]
    return {
        "key": key,
        "name": man.name,
        "heading": f"{figure('rank')}. {man.name}" if figure("rank") else man.name,
        "who": described(man.figures),
        "video": man.video or "",
        "verdict": (figure("verdict") or "").capitalize(),
        "added": man.added if man.data else "He is in no dataset, so there are no figures on him.",
        "objection": man.objection,
        "facts": facts(man),
        "case": [(title, lines) for title, lines in case if lines],
        "bars": _bars(man, outgoing or man),
        "reasons": [(title, lines) for title, lines in reasons if lines],
        "pairs": f"Pairs of figures give {man.name} first, then {other}."
        * bool(figure("likenesses") or figure("gaps")),
        "more": [(label, text) for label, text in more if text],
        "scouts": " ".join([f"{summary(reports)}.", *disagreements(reports, man.figures)]) if reports else "",
        "reports": [(signature(report), report.text or "", report.links) for report in reports],
        "tables": [table for table in (*tables, _seasons(man)) if len(table) > 1 + (not case)],
    }


def pictures(man: Candidate, key: str, outgoing: Candidate | None = None) -> dict[str, bytes]:
    from scoutline.charts.players import action_maps, lone_radar

    if not (data := man.data):
        return {}
    both, drawn = [each for each in (outgoing, man) if each], {}
    tables = [each.percentiles for each in both if each.percentiles is not None]
    shape = radar(data, [data.row_of(each.figures) for each in both], tables)
    if len(shape.labels) > 2:
        drawn[f"radar-{key}.svg"] = lone_radar(shape)
    if data.kind == "events":
        events = data.actions_of([each.figures for each in both])
        drawn[f"maps-{key}.svg"] = action_maps([(e.name, own) for e, own in zip(both, events, strict=True)])
    return {name: export.svg_with_live_text(figure) for name, figure in drawn.items()}


def _cost(man: Candidate) -> str | None:
    if not (move := man.deal):
        return None
    resale = [f"In two years he should be worth about {money(move['resale_value'])}."] * bool(
        move["resale_value"]
    )
    warnings = [note for note in deal.caveats(move) if kind_of(note) != "no_wages"]
    return " ".join([deal.in_words(move), *resale, *warnings])


def next_season(data: View, moves: Moves, position: str) -> list[list[str]]:
    """A small table of what he did and what he is expected to do, with a column for each main metric."""
    table = central(data, figures(data, moves), position)
    rows = table.filter(~pl.col("metric").is_in(list(LEVEL_AND_MINUTES))).drop_nulls().to_dicts()
    rows = rows[:: -(-len(rows) // _MOST_PROJECTED) or 1]
    return [
        ["Per 90", *(row["label"] for row in rows)],
        ["Last season", *(brief_number(row["last"]) for row in rows)],
        ["Expected", *(brief_number(row["projected"]) for row in rows)],
        ["80% range", *(brief_range(row["low"], row["high"]) for row in rows)],
    ] * bool(rows)


def _bars(man: Candidate, model: Candidate) -> list[tuple[str, str, float, str]]:
    """For the metrics of the radar: the label, his figure, and its percentile as a length and in words."""
    if man.percentiles is None or model.percentiles is None:
        return []
    keys = highlights(
        model.figures["position"], model.percentiles.drop_nulls("percentile")["metric"].to_list()
    )
    rows = man.percentiles.filter(pl.col("metric").is_in(keys)).select("label", "value", "percentile").rows()
    return [
        (label, UNKNOWN if value is None else brief_number(value), round(share or 0), number(share))
        for label, value, share in rows
    ]


def _seasons(man: Candidate) -> list[list[str]]:
    if not man.data:
        return []
    profiles = man.data.full_profiles
    career = evidence.career(
        profiles.filter(player_id=man.figures["player_id"]).to_dicts(),
        profiles.row(man.data.row_of(man.figures), named=True),
    )
    keys = ["minutes", *season_figures(man.figures["position"], profiles.columns)[:2], "level"]
    return [["Season", "Club", *map(heading, keys), "Value"]] + [
        [
            s["season"],
            ", ".join(s["teams"] or []),
            *(number(s.get(k)) for k in keys),
            money(s["value"] or None),
        ]
        for s in career
    ]


def price_of(player: dict[str, Any], between: str = " ") -> str:
    value, known = player.get("estimated_value") or player.get("value"), player.get("value")
    if not value or value == known:
        return money(value or None)
    return f"about {money(value)}" + (f"{between}(listed at {money(known)})" if known else "")
