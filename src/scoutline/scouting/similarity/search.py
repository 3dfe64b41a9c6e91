"""One search: a model player, the candidates who pass the filters, and their distances from him."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from scoutline.data import derived
from scoutline.data.similarity import Method, keeper_rows, pool_of
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import MIRROR, covered_by
from scoutline.domain.seasons import season_order
from scoutline.models.similarity.reasons import Explainer, Job, Side
from scoutline.models.similarity.style import StyleSpace
from scoutline.profiles.highlights import highlights
from scoutline.profiles.percentiles import peers_of
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.conditions import Condition
from scoutline.scouting.players.browsing import PLAYER_COLUMNS, labelled
from scoutline.scouting.roles.finding import find_role
from scoutline.scouting.similarity.method import method_of
from scoutline.scouting.similarity.questions import SearchOptions

ROW_COLUMNS = [*PLAYER_COLUMNS, "foot", "value", "estimated_value"]
_PEER_FACTS = ("season", "competition", "gender", "tournament", "position", "minutes", "league_score")
_LEAST_KNOWN_SHARE = 0.8


def usual_positions(profile: dict[str, Any]) -> list[str]:
    """His main position. `FW, MF` is all that a coarse source can say of a winger, so there both count."""
    main = profile["position"]
    return list(profile["positions"] or [main]) if main in ("DF", "MF", "FW") else [main] if main else []


@derived.in_memory()
def _job(data: View, method: Method, rows: tuple[int, ...]) -> Job:
    """
    What matters in the first one's position. His peers are those of the percentile bars, to agree with them.
    """
    profile, pool = (
        data.full_profiles.row(rows[0], named=True),
        pool_of(data, method, keeper_rows(data)[rows[0]].item()),
    )
    assert isinstance(pool.space, StyleSpace)
    peers = peers_of(data.full_profiles.select(*_PEER_FACTS).with_row_index("row"), profile)[0][
        "row"
    ].to_numpy()
    among = np.union1d(peers[keeper_rows(data)[peers] == keeper_rows(data)[rows[0]]], rows)
    theirs = np.sort(pool.space.model.readable[pool.local(among)], axis=0)  # Blanks come last.
    last = ((~np.isnan(theirs)).sum(axis=0) - 1).clip(0)
    bands = (theirs[(share * last + 0.5).astype(int), np.arange(len(last))] for share in (0.4, 0.6))
    return Job(highlights(profile["position"], pool.space.model.keys.tolist()), *bands)


class Search:
    """Candidates are known by their place in `rows`, `distances` and `similarity`."""

    def __init__(
        self,
        data: View,
        names: Sequence[str],
        asked: SearchOptions,
        more: Sequence[Condition] = (),
        since: str | None = None,
    ) -> None:
        """Leagues that ended before the season `since` are left out. By default that is his season."""
        self.data, self.method, self._mirror = data, method_of(asked, asked.method), asked.mirror
        self.models = [data.find(name, asked.season) for name in names]
        self.model = self.models[0]
        self.model_rows = np.array([data.row_of(profile) for profile in self.models])
        keepers = keeper_rows(data)[self.model_rows]
        if keepers.any() != keepers.all():
            raise InputError(
                "A keeper and an outfield player cannot be blended: they have different metrics."
            )
        if (len(names) > 1 or self._mirror) and self.method.method != "style":
            raise InputError(
                Notice("option", "Blends and {option:mirror} work only with {option:method} style.")
            )
        if self.method.method == "style" and (weights := find_role(data, asked.role).weights):
            usual = pool_of(data, method_of(asked.but(weights=None), "style"), bool(keepers[0])).space
            assert isinstance(usual, StyleSpace)
            held = {group: weight for group, weight in weights.items() if group in usual.features.groups}
            self.method = method_of(asked.but(weights=held | asked.weights), "style")
        self.pool = pool_of(data, self.method, bool(keepers[0]))
        self.style = self.pool.space if isinstance(self.pool.space, StyleSpace) else None

        self.eligible = keeper_rows(data) == keepers[0]
        self.eligible[self.model_rows] = False
        if not asked.in_season:
            self.eligible &= (
                ~data.profiles["player_id"].is_in([m["player_id"] for m in self.models]).to_numpy()
            )
        if self.method.method == "kmeans" and not asked.position and self.model["position"]:
            # The study keeps everyone who can play there, not only those who usually do.
            can_play = pl.element().is_in(covered_by(self.model["position"]))
            self.eligible &= (
                data.profiles["positions"].list.eval(can_play).list.any().fill_null(False).to_numpy()
            )
            asked = asked.but(position="any")
        self.candidates = Candidates(data, asked, self._like(since), more)
        self.consider(self.candidates.passing)

    def consider(self, passing: Array) -> None:
        """Make these profiles the candidates."""
        rows = np.flatnonzero(passing & self.eligible)
        distances = self.distances_to(rows)
        self.rows, self.distances = rows[np.isfinite(distances)], distances[np.isfinite(distances)]
        self.similarity = self.pool.space.similarity(self.distances)

    @property
    def name(self) -> str:
        return str(self.model["player"]) if len(self.models) == 1 else "the blend"

    @property
    def label(self) -> str:
        return " + ".join(map(labelled, self.models)) + (", on the other flank" if self._mirror else "")

    @property
    def pool_note(self) -> Notice:
        return self.candidates.pool_note(len(self.rows))

    def distances_to(self, rows: Array) -> Array:
        if self.style:
            return np.asarray(self.style.distances_from(self.origin.point, self.pool.local(rows))[0])
        return np.asarray(
            self.pool.space.distances(self.pool.local(self.model_rows), self.pool.local(rows))[0]
        )

    def confidence(
        self, ranked: Array, top: int, merit: Callable[[Array, Array], Array] | None = None
    ) -> Array:
        """For the first `top` of the `ranked` candidates. `merit` takes the rivals and their similarities."""
        if not self.style or not len(ranked):
            return np.full(min(top, len(ranked)), np.nan)
        rivals = ranked[: 2 * top + 40]
        local = self.pool.local(self.rows[rivals])
        ranking = (lambda similarity: merit(rivals, similarity)) if merit else None
        return self.style.confidence(self.origin.point, local, top, self.method.seed, ranking)[:top]

    def table(self, rows: Array, columns: Sequence[str] = ROW_COLUMNS) -> pl.DataFrame:
        """Some profiles, with their reasons where the method has any, and their caveats."""
        profiles, table = self.data.profiles[rows], self.candidates.table([*columns, "played_for"], rows)
        sides = self.sides(rows) if self.style else []
        texts = pl.List(pl.String)
        reasons = [self.explainer.reasons(side) for side in sides] or [([], [])] * len(rows)
        least = self.data.regular_minutes
        caveats = [
            [f"a thin sample ({minutes:,.0f} minutes)"]
            if minutes is not None and minutes < 2 * least[season]
            else []
            for season, minutes in profiles.select("season", "minutes").iter_rows()
        ]
        for said, shown in zip(caveats, table.to_dicts(), strict=True):
            said += [f"his numbers are from {shown['played_for']}"] * bool(shown["played_for"])
            said += [f"now at {shown.get('current_team')}"] * bool(shown.get("current_team"))
        for said, side in zip(caveats, sides, strict=False):
            if (known := 1 - np.isnan(side.values).mean()) < _LEAST_KNOWN_SHARE:
                said.append(f"compared on {known:.0%} of the metrics")
        return table.drop("played_for", "current_team", strict=False).with_columns(
            likenesses=pl.Series([likenesses for likenesses, _ in reasons], dtype=texts),
            gaps=pl.Series([gaps for _, gaps in reasons], dtype=texts),
            caveats=pl.Series(caveats, dtype=texts),
        )

    def sides(self, rows: Array) -> list[Side]:
        assert self.style
        model, local = self.style.model, self.pool.local(rows)
        values, points = model.readable[local], self.style.at(local)
        scores = model.scores[local].astype(np.float32)
        seen, count = scores.copy(), values.shape[1]
        actions = self.style.features.actions(self.data.imported_profiles[rows])
        seen[:, :count] -= model.shift[local] / model.scale[:count]
        return [
            Side(
                scores[n],
                seen[n],
                points[n : n + 1],
                values[n],
                model.habit_counts[at],
                actions[n],
            )
            for n, at in enumerate(local)
        ]

    @cached_property
    def origin(self) -> Side:
        assert self.style
        sides = self.sides(self.model_rows)
        if len(sides) == 1 and not self._mirror:
            return sides[0]
        scores, seen = np.mean([(side.scores, side.seen) for side in sides], axis=0)
        readable = np.mean([np.concatenate([side.values, side.habit_counts]) for side in sides], axis=0)
        if self._mirror:
            scores, seen = self.style.mirrored(scores), self.style.mirrored(seen)
            readable = readable[self.style.features.mirrored_columns()]
        values, habits = np.split(readable, [len(self.style.features.metrics)])
        point, actions = self.style.place(scores, self.pool.local(self.model_rows)), sides[0].actions
        return Side(scores, seen, point, values, habits, actions)

    @cached_property
    def explainer(self) -> Explainer:
        assert self.style
        job = _job(self.data, replace(self.method, weights=()), tuple(self.model_rows.tolist()))
        position = self.style.model.positions[self.pool.local(self.model_rows)[0]]
        return Explainer(self.style, self.origin, position, job)

    def model_caveats(self) -> list[str]:
        notes = [
            f"{profile['player']} is a thin sample ({profile['minutes']:,.0f} minutes), "
            "so his figures are pulled toward the average of his position."
            for profile in self.models
            if profile["minutes"] is not None
            and profile["minutes"] < self.data.regular_minutes[profile["season"]]
        ]
        if self.data.kind == "shots":
            notes.append("This dataset holds only shots, so players are compared on their shooting alone.")
        if self.style and (known := 1 - np.isnan(self.origin.values).mean()) < _LEAST_KNOWN_SHARE:
            notes.append(f"Only {known:.0%} of his metrics are known, and he is compared on those.")
        return notes

    def _like(self, since: str | None) -> dict[str, Any]:
        flank = MIRROR if self._mirror else {}
        positions = [
            flank.get(position, position) for model in self.models for position in usual_positions(model)
        ]
        own = self.model["season"]
        season = max(own, since, key=season_order) if since and not self.model["tournament"] else own
        facts = {fact: self.model[fact] for fact in ("tournament", "gender")}
        return facts | {"season": season, "positions": positions}
