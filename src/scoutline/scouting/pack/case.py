"""The case for one signing: why him, at what risk, and at what cost."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.data.players import latest_row
from scoutline.data.projection import moves_to, prospects_of
from scoutline.domain.notices import kind_of
from scoutline.domain.text import format_money
from scoutline.models.ability.scale import POINTS, to_level
from scoutline.models.money.fees import LOAN
from scoutline.models.projection.seasons import Moves
from scoutline.profiles.highlights import highlights
from scoutline.scouting.money import deal
from scoutline.scouting.pack import people
from scoutline.scouting.pack.people import Candidate

_STRONG, _WEAK, _MOST_NAMED = 75, 20, 3  # Percentiles.
_FEW_MINUTES, _AGEING, _ROOM_TO_GROW, _STEP_UP = 1350, 29, 2, 3


def of(man: Candidate) -> list[tuple[str, list[str]]]:
    """A plan gives its own reasons in `why`."""
    if not man.data:
        return []
    ahead = _ahead(man)
    return [("Why him", _why(man, ahead)), ("The risk", _risks(man, ahead)), ("The cost", _cost(man))]


def next_season(man: Candidate) -> list[list[str]]:
    moves = _move(man)
    return people.next_season(man.data, moves, man.figures["position"]) if man.data and moves else []


def _move(man: Candidate) -> Moves | None:
    if not (man.data and man.place and man.figures.get("level") is not None):
        return None
    return moves_to(man.data, np.array([latest_row(man.data, man.figures["player_id"])]), [man.place])


def _ahead(man: Candidate) -> dict[str, Any]:
    """What is expected of him at the club. Empty if there is no club, or he has no level."""
    if not (man.data and (moves := _move(man))):
        return {}
    prospects = prospects_of(man.data, man.figures["position"] == "GK")
    forecast = prospects.forecast(moves)
    return {
        **{name: to_level(float(scores[0, 0])) for name, scores in vars(forecast).items()},
        "chance": float(prospects.chance(moves)[0]),
        "standard": to_level(float(moves.club_score[0])),
        "step": POINTS * float(moves.league_score[0] - prospects.seasons["league_score"][moves.rows[0]]),
    }


def _why(man: Candidate, ahead: dict[str, Any]) -> list[str]:
    player, lines = man.figures, list(man.figures.get("why") or ())
    if ahead:
        lines.append(
            f"We expect a level of {ahead['projected']:.0f} next season. "
            f"Our usual regular has {ahead['standard']:.0f}."
        )
    if player.get("potential") and player["potential"] >= player["level"] + _ROOM_TO_GROW:
        lines.append(f"He is {player['age']}, and should grow to {player['potential']:.0f}.")
    if best := _standing_out(man, pl.col("percentile") >= _STRONG):
        lines.append(f"He is in the best quarter of his position on {best}.")
    return lines


def _risks(man: Candidate, ahead: dict[str, Any]) -> list[str]:
    player, move, lines = man.figures, man.deal or {}, []
    if move.get("kind") == LOAN:
        lines.append(
            f"His club may not let him go. If it does, {move['loan_chance']:.0%} of such moves are loans."
            if move["could_be_lent"]
            else "His club is unlikely to lend him to us."
        )
    if ahead:
        lines.append(
            f"His chance to be a regular here is {ahead['chance']:.0%}. His level will probably be from "
            f"{ahead['low']:.0f} to {ahead['high']:.0f}."
        )
        lines += [f"His league's level is {ahead['step']:.0f} lower than ours."] * (ahead["step"] >= _STEP_UP)
    if (player.get("minutes") or _FEW_MINUTES) < _FEW_MINUTES:
        lines.append(
            f"He played only {player['minutes']:,.0f} minutes last season. Our data does not say why."
        )
    if (player.get("age") or 0) >= _AGEING and player["position"] != "GK":
        lines.append(f"At {player['age']}, he is past his best years.")
    if worst := _standing_out(man, pl.col("percentile") <= _WEAK):
        lines.append(f"He is in the lowest fifth on {worst}.")
    return lines + ["No scout has reported on him."] * (not man.dossier.reports)


def _cost(man: Candidate) -> list[str]:
    if not (move := man.deal):
        return []
    resale = [f"In two years he should be worth about {format_money(move['resale_value'])}."]
    wages = ["His wage is not known, and is left out."] * (not move["wage"])
    is_lent = move["kind"] == LOAN
    return [
        deal.in_words(move),
        *resale * bool(move["resale_value"]),
        *["After a year he goes back, and the place must be filled again."] * is_lent,
        *(note for note in deal.caveats(move) if kind_of(note) != "no_wages"),
        *wages,
    ]


def _named(man: Candidate, metric: str, label: str) -> str:
    is_bad = man.data and man.data.catalogue[metric].better < 0
    return "avoiding " * bool(is_bad) + label[0].lower() + label[1:]


def _standing_out(man: Candidate, test: pl.Expr) -> str:
    """Among the metrics that matter in his position."""
    if man.percentiles is None:
        return ""
    known = man.percentiles.drop_nulls("percentile")
    keys = highlights(man.figures["position"], known["metric"].to_list())
    keys = [key for key in keys if man.data and man.data.catalogue[key].better]
    found = known.filter(pl.col("metric").is_in(keys), test).sort(-(pl.col("percentile") - 50).abs())
    *others, last = [_named(man, *row) for row in found["metric", "label"].rows()[:_MOST_NAMED]] or [""]
    return " and ".join(filter(None, [", ".join(others), last]))
