"""Expected goals: of shots, matches, teams and players."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.data.shots import ShotSource
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.seasons import season_order
from scoutline.scouting.answer import Answer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.scouting.dataset import Dataset

_MODEL_FILE = "xg-model.npz"
_KEPT = [
    *["match_id", "index", "season", "competition", "period", "minute", "clock", "team", "player_id"],
    *[
        "assist_player_id",
        "xg",
        "goal",
        "penalty",
        "provider_xg",
        "x",
        "y",
        "body_part",
        "situation",
        "assist",
        "move",
    ],
]
_POOLING = (
    "Chances of results are exact. The shots of one move count as one chance, and own goals have no xG."
)


class ExpectedGoals:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset
        self._source = ShotSource(dataset)

    @property
    def shot_table(self) -> pl.DataFrame:
        """Every shot with all that is known of it, as the models see it: `domain.shots.SHOTS`."""
        return self._source.shots

    @cached_property
    def scored_shots(self) -> pl.DataFrame:
        """One row a shot, with `xg` from a model that did not train on its match. Null without a location."""
        return self._dataset.cache.frame(f"scored-shots-{self.model_key}", self._score)

    @property
    def model_key(self) -> str:
        """Changes when the model does. For the cache name of anything built on xG."""
        return self._dataset.snapshot.manifest.attachments.get(_MODEL_FILE, "shipped").removesuffix(".npz")

    def train(
        self,
        hold_out: str | Sequence[str] = (),
        hold_out_competition: str | Sequence[str] = (),
        model: str = "ensemble",
        seed: int = 0,
    ) -> Answer:
        """Fit a model to all but the held-out seasons and competitions, and use it from now on."""
        from scoutline.scouting.xg import training as xg_models
        from scoutline.store.files import arrays_to_bytes

        held_out = xg_models.held_out_shots(self._source, _several(hold_out), _several(hold_out_competition))
        if model == "shipped":
            answer = Answer(
                "The shipped model serves every xg command again", pl.DataFrame({"model": [model]})
            )
            with self._dataset.change() as draft:
                draft.manifest.attachments.pop(_MODEL_FILE, None)
        else:
            trained, answer = xg_models.trained(self._source, held_out, model, seed)
            with self._dataset.change() as draft:
                draft.attach(_MODEL_FILE, arrays_to_bytes(trained.model.to_arrays()))
        self.__dict__ = {"_dataset": self._dataset, "_source": ShotSource(self._dataset)}
        return answer

    def evaluate(
        self,
        hold_out: str | Sequence[str] = (),
        hold_out_competition: str | Sequence[str] = (),
        seed: int = 0,
    ) -> Answer:
        """Compare every model on held-out matches: by default, the latest quarter. Nothing is saved."""
        from scoutline.scouting.xg import training as xg_models

        held_out = xg_models.held_out_shots(self._source, _several(hold_out), _several(hold_out_competition))
        return xg_models.comparison(self._source, held_out, seed)

    def shots(
        self,
        season: str | None = None,
        *,
        competition: str | None = None,
        team: str | None = None,
        player: str | None = None,
        match: str | None = None,
    ) -> Answer:
        """Shots and their xG, with a shot map. `goal` and `penalty` are 0 or 1."""
        shots = self.scored_shots.filter(self._source.wanted(season, competition, team))
        chosen = [team and self._source.named("team", team), competition, season]
        if player:
            found = self._dataset.find(player, season)
            shots, chosen = shots.filter(player_id=found["player_id"]), [found["player"], *chosen]
        if match:
            shots, chosen = (
                shots.filter(match_id=self._source.match(match)["match_id"][0]),
                [*chosen, f"match {match}"],
            )
        headline = ("match_id", "minute", "player", "team", "situation", "body_part", "xg", "goal")
        rows = self._named(shots).with_columns(pl.col("goal", "penalty").cast(pl.Int8))
        first = ("match_id", "player_id", "minute", "xg", "goal", "penalty", "provider_xg", "player")
        rows = rows.select(*first, pl.exclude(*first, "clock", "move"))
        title = f"Shots: {', '.join(filter(None, chosen)) or self._dataset.name}"
        return Answer(title, rows, self._notes, headline, draw=self._drawing("shot_map", title, rows))

    def match(self, match_id: str) -> Answer:
        """Both sides' xG and exact chances of a win, draw and loss, with the running xG."""
        from scoutline.xg import outcomes

        match = self._source.match(str(match_id))
        shots = self._named(self.scored_shots.filter(match_id=match["match_id"][0]))
        headline = ("team", "goals", "shots", "xg", "pooled_xg", "win", "draw", "loss", "expected_points")
        rows = outcomes.sides(match, shots).select("match_id", *headline, "points")
        home, away = rows.select("team", "goals").rows()
        title = f"{home[0]} {home[1]}-{away[1]} {away[0]}" + (f", {day}" if (day := match["date"][0]) else "")
        running = shots.select(
            "minute",
            "team",
            "player",
            "situation",
            "xg",
            "goal",
            running_xg=pl.col("xg").cum_sum().over("team"),
        )
        draw = self._drawing("match_story", title, rows, shots)
        return Answer(title, rows, (_POOLING, *self._notes), headline, {"Shots": running}, draw)

    def table(self, season: str | None = None, *, competition: str | None = None) -> Answer:
        """Expected points, for each competition and season. The picture is of the latest and largest."""
        from scoutline.xg import outcomes

        shots = self.scored_shots.filter(self._source.wanted(season, competition))
        matches = self._source.matches_of(shots)
        if matches.is_empty():
            raise UnsupportedError(
                "An expected-points table needs shots with their match and both teams, and there are "
                "none here."
            )
        rows = outcomes.league_table(outcomes.sides(matches, shots))
        drawn = max(
            rows.partition_by("competition", "season"),
            key=lambda table: (season_order(table["season"][0]), table["matches"].sum()),
        )
        label = " ".join(filter(None, drawn.select("competition", "season").row(0)))
        notes = (_POOLING, "Luck leaves a team's points between low and high 19 times in 20.", *self._notes)
        return Answer(
            "Expected points",
            rows,
            notes,
            draw=self._drawing("points_chart", f"Expected points: {label}", drawn),
        )

    def players(
        self,
        season: str | None = None,
        *,
        competition: str | None = None,
        team: str | None = None,
        min_shots: int = 0,
        career: bool = False,
    ) -> Answer:
        """Non-penalty goals less xG with an interval, for each season or, with `career`, all together."""
        from scoutline.xg.finishing import finishing

        shots = self.scored_shots.filter(self._source.wanted(season, competition))
        if shots.height and shots["player_id"].is_null().all():
            raise UnsupportedError(f"The shots of dataset '{self._dataset.name}' name no players.")
        keys = ["player_id"] if career else ["player_id", "season"]
        teams = shots.group_by(keys).agg(pl.col("team").mode().min(), teams=pl.col("team").unique())
        rows = self._named(finishing(shots, keys).join(teams, keys)).filter(pl.col("shots") >= min_shots)
        if team:
            rows = rows.filter(pl.col("teams").list.contains(self._source.named("team", team)))
        who = ["player", "team", *keys[1:]]
        rows = rows.select("player_id", *who, pl.exclude("player_id", *who, "teams")).sort(
            -pl.col("npxg"), *keys
        )
        headline = (
            *who,
            "shots",
            "non_penalty_goals",
            "npxg",
            "xag",
            "goals_less_xg",
            "low",
            "high",
            "luck",
            "finishing",
        )
        notes = (
            "Goals less xG leaves out penalties; low and high are its 95% interval. Luck is the chance "
            "that an average finisher scores as many from the same shots.",
            "Finishing is the goals per xG to expect from now on: his own rate, shrunk toward everyone's.",
            *self._notes,
        )
        return Answer(
            "Finishing",
            rows,
            notes,
            headline,
            draw=self._drawing("finishing_chart", "Will the goals last?", rows),
        )

    def attach(self, profiles: pl.DataFrame) -> pl.DataFrame:
        """Add `xg`, `npxg` and `xag`. Season tables keep their provider's own."""
        if self._dataset.kind not in ("events", "shots"):
            return profiles
        totals = self._dataset.cache.frame(f"xg-totals-{self.model_key}", self._totals)
        added = totals.columns[2:]
        joined = profiles.drop(added, strict=False).join(
            totals, ["player_id", "season"], "left", maintain_order="left"
        )
        return joined.with_columns(pl.col(added).fill_null(0))

    def _totals(self) -> pl.DataFrame:
        from scoutline.xg.finishing import player_totals

        totals = player_totals(self.scored_shots, ["player_id", "season"])
        names_passers = (
            self._dataset.kind == "events" or self.scored_shots["assist_player_id"].is_not_null().any()
        )
        return totals if names_passers else totals.drop("xag")

    def _score(self) -> pl.DataFrame:
        from scoutline.store.files import arrays_from_bytes
        from scoutline.xg.model import PENALTY, XgModel
        from scoutline.xg.outcomes import with_moves
        from scoutline.xg.shipped import ShippedModel
        from scoutline.xg.training import TrainedModel

        shots, shipped = self._source.shots, ShippedModel(self._dataset.source)
        saved = self._dataset.snapshot.attachment(_MODEL_FILE)
        model = TrainedModel(XgModel.from_arrays(arrays_from_bytes(saved)), shipped) if saved else shipped
        return with_moves(shots).with_columns(xg=model.predict(shots), penalty=PENALTY).select(_KEPT)

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        if self.model_key != "shipped":
            return ("xG is from the model trained on this dataset.",)
        shots = self.scored_shots.drop_nulls("xg")
        goals, expected = int(shots["goal"].sum()), float(shots["xg"].sum())
        note = "xG is from the shipped model, fitted on the Wyscout open data."
        if abs(goals - expected) > max(3 * expected**0.5, 0.03 * expected):
            note += f" It expects {expected:,.0f} goals here, not {goals:,}: `xg train` will fit better."
        return (note,)

    def _named(self, rows: pl.DataFrame) -> pl.DataFrame:
        names = self._dataset.imported_profiles.select("player_id", "player").unique("player_id", keep="last")
        return rows.join(names, "player_id", "left", maintain_order="left")

    def _drawing(self, chart: str, title: str, *tables: pl.DataFrame) -> "Callable[[], Figure]":
        def draw() -> Any:
            from scoutline.charts import xg as charts

            return getattr(charts, chart)(*tables, title, self._dataset.credit)

        return draw


def _several(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
