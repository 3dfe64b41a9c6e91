"""How good players are: rankings, form, roles, zone search, levels and league strengths."""

from typing import TYPE_CHECKING, Any

import polars as pl
from polars import col

from scoutline.data import ratings as models
from scoutline.data.ability import with_level
from scoutline.data.players import Players
from scoutline.data.projection import buying_club
from scoutline.data.ratings import KEY, LINE
from scoutline.data.view import View
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold
from scoutline.models.ability.scale import MEANING
from scoutline.models.ratings import adjusted, playerank, roles
from scoutline.models.ratings.actions import PARTS
from scoutline.profiles.percentiles import peers_of, regular_minutes
from scoutline.scouting.ability.ranking import by_ability
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.conditions import Condition
from scoutline.scouting.filters import Filters
from scoutline.scouting.money.reach import reach_of_each, within_reach
from scoutline.scouting.ratings.questions import Form, Ratings, RatingTable, Roles, Weights
from scoutline.scouting.roles.finding import all_roles

if TYPE_CHECKING:
    from matplotlib.figure import Figure


FORM_HALF_LIFE = 5  # Matches.
_WHO = ["player_id", "player", "team", "competition", "season", "position", "age"]
_TITLES = {
    "level": "Levels",
    "potential": "Potential",
    "adjusted": "Adjusted ratings",
    "playerank": "PlayeRank",
}
_OF_ABILITY = {
    "level": ("level", "low", "high", "above_club", "level_percentile"),
    "potential": ("level", "potential", "low", "high", "reaches"),
}
_METHOD_NOTES = {
    "level": f"{MEANING} He is within the likely range 8 times in 10.",
    "potential": "Potential is the best level to expect of him. He ends within the likely range "
    "8 times in 10. “Reaches” is the chance that he becomes as good as our usual regular within three years. "
    f"{MEANING}",
    "adjusted": "The rating is the threat that he adds or stops per 90 minutes, adjusted for opponents, "
    "venue and team-mates, and shrunk on few minutes. "
    f"The likely range is a {adjusted.INTERVAL:.0%} interval. "
    "Positions differ in how much of the ball they see, so compare them by level.",
    "playerank": "PlayeRank is the mean of his match ratings, from 0 to 1, with weights learned from which "
    "teams won. It rewards assists and good team-mates, and does not rate goalkeepers.",
}
_PART_LABELS = PARTS | adjusted.TEAM_PARTS


def ranking(data: View, asked: Ratings) -> Answer:
    """
    Players ranked within each season, leagues before tournaments and the latest first.
    With `zones` they are ranked by their rating times their share of actions there.
    """
    method = asked.method or ("adjusted" if data.kind == "events" else "level")
    season, by_level = asked.season or asked.in_season, method in _OF_ABILITY
    is_profile = fold(asked.role or "") in {fold(role.name) for role in all_roles(data)}
    role = None if is_profile or not asked.role else roles.parse_role(asked.role)
    cells = roles.parse_zones(asked.zones) if asked.zones else []
    if role or cells or not by_level:
        data.require("events")
    filters = asked.into(Filters, in_season=season, role=None if role else asked.role)
    candidates = Candidates(
        data, filters, more=[_within_our_reach(data, filters)] if asked.within_reach else []
    )
    notes = [_METHOD_NOTES[method]]
    if by_level:
        rows = by_ability(data, candidates, method)
        if data.kind == "events":
            rows = rows.join(models.role_summary(data).select(*KEY, "role", "roles"), KEY, "left")
        notes += [candidates.pool_note(rows.height), *candidates.advice(1)]
    else:
        # Match ratings do not compare across seasons, so each season has a list and a floor of minutes.
        passing = candidates.passing_without("min_minutes", *["in_season"] * (not season))
        rows = table(data, asked.into(RatingTable, method=method))
        rows, floors = _with_enough_minutes(
            rows.join(data.profiles.filter(passing), KEY, "semi"), asked.min_minutes
        )
        notes += [f"Players with at least {floors}."]
        notes += candidates.not_available() if rows.height else candidates.advice(1)
    if role:
        rows = rows.filter(col("roles").list.contains(role))
        notes.append(
            f"A player is ranked as a {role} if he was one in {roles.RANKED_SHARE:.0%} of his matches."
        )
    if cells:
        rows = rows.join(_presence(data, cells), on=KEY).filter(col("presence") > 0)
        rows = rows.with_columns(zone_score=col("presence") * col("rating"))
        notes.append(
            "Presence is the share of his actions in those zones. The zone score is that times his rating."
        )
    rows = _ranked(rows, "zone_score" if cells else "rating", asked.top, [] if by_level else ["season"])
    shown = [
        "rank",
        "player",
        "team",
        "season",
        "position",
        "role",
        "age",
        "matches",
        "minutes",
        "rating",
    ]
    shown += ["low", "high", "level"] if method == "adjusted" else ["form", "versatility"]
    if by_level:
        shown = ["rank", *_WHO[1:], "minutes", *_OF_ABILITY[method]]
        shown = [name for name in shown if name in rows.columns and (rows[name].count() or rows.is_empty())]
    shown += ["presence", "zone_score"] if cells else []
    title = _TITLES[method] + (f": {role}" if role else "")

    def draw() -> "Figure":
        from scoutline.charts import ratings as charts

        learned = (
            weights(data, Weights(seed=asked.seed)).rows if method == "playerank" and not cells else None
        )
        return charts.ranking(rows, title, data.credit, learned, cells)

    return Answer(title, rows, tuple(notes), tuple(shown), draw=draw)


def _within_our_reach(data: View, filters: Filters) -> Condition:
    if not (ours := buying_club(data, None, "for_team", filters.gender)):
        raise InputError(
            Notice("option", "{option:within_reach} needs our club. Set it with {command:club}.")
        )
    return within_reach(
        "within_reach", reach_of_each(Players(data, today=not filters.in_season), ours, filters)
    )


def table(data: View, asked: RatingTable) -> pl.DataFrame:
    summary = _performances(data, asked).group_by(KEY, maintain_order=True)
    rated = summary.agg(col("rating").mean(), form=_form().last())
    if asked.method == "adjusted":
        rated = with_level(data, models.adjusted_players(data).join(rated.drop("rating"), on=KEY))
        rated = rated.drop("^part_.*$")
    held = models.role_summary(data).select(*KEY, "role", "roles", "versatility")
    people = data.imported_profiles.select(*_WHO, "tournament", "matches", "minutes")
    rows = people.join(held, on=KEY, how="left", maintain_order="left")
    return rows.join(rated, on=KEY, maintain_order="left")


def form(data: View, asked: Form) -> Answer:
    """One player's matches and form. Details: "Rating", "Roles" and, for `adjusted`, "Parts"."""
    method, rating = asked.method or "adjusted", asked.into(RatingTable)
    matches = _performances(data, rating)
    profile = data.find(asked.player, asked.season)
    own = {key: profile[key] for key in KEY}
    matches = matches.filter(**own).with_columns(form=_form())
    if matches.is_empty():
        raise UnsupportedError(
            Notice(
                "needs",
                "PlayeRank does not rate goalkeepers. Use {option:method} adjusted for {player}.",
                player=profile["player"],
            )
        )
    held = models.role_lines(data).filter(**own).select(*LINE, "role", "mean_x", "mean_y")
    matches = matches.join(held, on=LINE, how="left", maintain_order="left")
    everyone = table(data, rating)
    shares = models.role_summary(data).filter(**own).select(roles.ROLES)
    summary = ["rating", "low", "high", "level", "form", "role", "versatility", "matches", "minutes"]
    details = {
        "Rating": everyone.filter(**own).select(name for name in summary if name in everyone.columns),
        "Roles": shares.unpivot(variable_name="role", value_name="share")
        .filter(col("share") > 0)
        .sort("share", descending=True, maintain_order=True),
    }
    notes = [_METHOD_NOTES[method]]
    if method == "adjusted":
        details["Parts"], who = _parts(everyone, profile)
        notes.append(tagged("peers", f"Percentiles are among {who}."))
    title = f"{profile['player']}, {profile['team']}, {profile['season']}"

    def draw() -> "Figure":
        from scoutline.charts import ratings as charts

        against = NAMES.get(profile["position"], "player")
        return charts.form(matches, details, title, against, data.credit)

    note = (
        f"Form is a running mean in which a match loses half its weight after {FORM_HALF_LIFE} more. "
        "A role is only the area in which he acts, and a match between two areas counts for both."
    )
    shown = (
        "date",
        "team",
        "opponent",
        "at_home",
        "goal_difference",
        "minutes",
        "role",
        "rating",
        "form",
    )
    return Answer(title, matches, (*notes, note), shown, details, draw)


def weights(data: View, asked: Weights) -> Answer:
    model = models.playerank_weights(data, asked.seed)
    rows = playerank.weights_table(model)
    assists = rows.filter(col("feature").str.ends_with(": assist"))["weight"].abs().sum()
    notes = (
        "Each count is divided by the most that anyone had in a match. The weights' sizes add up to 1.",
        f"Assists take {assists:.0%} of the weight. Cross-validation chose a cost of {model['cost']:g}.",
    )

    def draw() -> "Figure":
        from scoutline.charts import ratings as charts

        return charts.weights(rows, data.credit)

    return Answer("PlayeRank's weights", rows, notes, draw=draw)


def role_table(data: View, _: Roles) -> Answer:
    lines, centres = models.role_lines(data), models.role_centres(data)["centres"]
    lines = lines.with_columns(hybrid=pl.sum_horizontal(roles.ROLES) > 1)
    counts = lines.group_by("role").agg(performances=pl.len(), hybrid_share=col("hybrid").mean())
    rows = pl.DataFrame({"role": roles.ROLES, "x": centres[:, 0], "y": centres[:, 1]})
    rows = rows.join(counts, on="role", how="left", maintain_order="left").with_columns(
        col("performances").fill_null(0)
    )
    note = (
        "Roles are k-means clusters of each player's mean position in a match, in metres from his own "
        f"goal line and right touchline. A hybrid is within {roles.HYBRID_MARGIN:.0%} of a second role."
    )

    def draw() -> "Figure":
        from scoutline.charts import ratings as charts

        return charts.roles(rows, lines, data.credit)

    return Answer("Roles", rows, (note,), draw=draw)


def _performances(data: View, asked: RatingTable) -> pl.DataFrame:
    if asked.goal_weight and asked.method == "adjusted":
        words = (
            "{option:goal_weight} goes with {option:method} playerank. The adjusted rating counts no goals."
        )
        raise InputError(Notice("option", words))
    matches = models.performances(
        data, asked.method or "adjusted", asked.seed if asked.method == "playerank" else 0
    )
    return (
        matches.with_columns(playerank.with_goal_weight(asked.goal_weight)) if asked.goal_weight else matches
    )


def _presence(data: View, cells: list[int]) -> pl.DataFrame:
    shares = models.zone_shares(data)
    return shares.select(*KEY, presence=shares["zones"].to_numpy()[:, cells].sum(axis=1))


def _ranked(rows: pl.DataFrame, by: str, top: int | None, apart: list[str]) -> pl.DataFrame:
    ends = {season: season_order(season) for season in rows["season"].unique()}
    end = col("season").replace_strict(ends, return_dtype=pl.Date)
    # Women's levels have a scale of their own.
    lists = [*apart, "gender"] if "gender" in rows.columns else apart
    order = [
        col("tournament").all().over(lists),
        end.max().over(lists),
        col(lists[-1]),
        col(by),
        col("player_id"),
    ]
    rows = rows.sort(order, descending=[False, True, False, True, False]).drop("tournament")
    rows = rows.select(pl.int_range(1, pl.len() + 1).over(lists).alias("rank"), pl.all())
    return rows.filter(col("rank") <= top) if top else rows


def _form() -> pl.Expr:
    return col("rating").ewm_mean(half_life=FORM_HALF_LIFE)


def _with_enough_minutes(rows: pl.DataFrame, least: float | None) -> tuple[pl.DataFrame, str]:
    if least is not None:
        return rows.filter(col("minutes") >= least), f"{least:,.0f} minutes"
    floors = {
        season: regular_minutes(some)
        for (season,), some in rows.sort("season").group_by("season", maintain_order=True)
    }
    said = [f"{floor:,.0f} minutes in {season}" for season, floor in floors.items()]
    if len(set(floors.values())) <= 1:
        said = [f"{max(floors.values(), default=0):,.0f} minutes"]
    return rows.filter(col("minutes") >= col("season").replace_strict(floors, default=0.0)), ", ".join(said)


def _parts(everyone: pl.DataFrame, profile: dict[str, Any]) -> tuple[pl.DataFrame, str]:
    """His rating's parts, beside those of the regulars of his position."""
    peers, who = peers_of(everyone.with_columns(gender=pl.lit(profile["gender"], pl.String)), profile)
    own = everyone.filter(**{key: profile[key] for key in KEY}).row(0, named=True)
    in_goal = profile["position"] == "GK"
    rows = [
        (
            label,
            own[part],
            peers[part].mean(),
            100 * (peers[part] < own[part]).sum() / len(peers) if len(peers) else None,
        )
        for part, label in _PART_LABELS.items()
        if part not in (("shooting", "receiving", *adjusted.TEAM_PARTS) if in_goal else ("shot_stopping",))
    ]
    columns = {"part": pl.String, "worth": pl.Float64, "position_mean": pl.Float64, "percentile": pl.Float64}
    return pl.DataFrame(rows, columns, orient="row"), who
