"""The options of each question, as pages and the API take them from an address."""

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from scoutline.domain.errors import InputError
from scoutline.scouting.filters import Filters


class Question(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in given.items() if value not in ("", [""])}

    def given(self, *without: str) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True, exclude=set(without))


def named_numbers(pairs: list[str], what: str) -> dict[str, float]:
    try:
        return {name: float(number) for name, number in (pair.split(":") for pair in pairs)}
    except ValueError:
        raise InputError(f"Write each {what} as a name, a colon and a number.") from None


class Filtered(Question):
    in_season: str | None = None
    """The candidates' season."""
    min_minutes: float | None = Field(None, ge=0, le=100_000)
    """Default: 450, less in a short season."""
    position: list[str] = []
    """Such as CM, or any. Default: positions like his."""
    min_age: int | None = Field(None, ge=0, le=100)
    """Inclusive."""
    max_age: int | None = Field(None, ge=0, le=100)
    """Inclusive."""
    max_value: str | None = None
    """Such as 15m. An unknown price never passes as free."""
    max_wage: str | None = None
    """A week, such as 80k."""
    contract_ends_by: str | None = None
    """Such as 2025-06-30, or 2025."""
    competition: list[str] = []
    """Only these competitions."""
    foot: str | None = None
    """left, right or both."""
    gender: str | None = None
    """men, women or any. Default: his."""
    not_team: list[str] = []
    """Leave out these teams' players."""
    where: list[str] = []
    """Thresholds per 90 minutes, such as crosses>=3."""

    def filters(self) -> Any:
        return {key: value for key, value in self.given().items() if key in Filters.__annotations__}


class Likeness(Filtered):
    player: list[str] = Field(min_length=1, max_length=6)
    """An id or a name. Several are blended."""
    season: str | None = None
    """His season. Default: his latest of 900 minutes."""
    top: int = Field(10, ge=1, le=200)
    """How many to list."""
    method: Literal["style", "som", "kmeans"] = "style"
    weight: list[str] = []
    """Stress or mute a group of metrics, such as passing:2."""
    mirror: bool = False
    """Look for the same player on the other flank."""
    other: str | None = None
    """For why-not: the player who is missing from the list."""

    def options(self) -> Any:
        weights = named_numbers(self.weight, "weight")
        return self.given("player", "weight", "other") | ({"weights": weights} if weights else {})


class Brief(Likeness):
    level_weight: float | None = None
    """Points of similarity that a standard deviation of level is worth. Default: 5."""
    own_club: bool = False
    """Let his team-mates in."""


class Ranking(Question):
    method: Literal["adjusted", "playerank"] = "adjusted"
    role: str | None = None
    """One of PlayeRank's eight, such as left full-back."""
    position: str | None = None
    season: str | None = None
    min_minutes: float | None = Field(None, ge=0, le=100_000)
    zones: list[str] = []
    """Cells such as H1, or blocks such as H1:J3."""
    top: int = Field(30, ge=1, le=10_000)


class Archetype(Filtered):
    blend: list[str] = []
    """Positions and their shares, such as LB:70."""
    level: str | None = None
    """world-class, elite, good, average, weak or any."""
    method: Literal["mixture", "gan"] | None = None
    top: int = Field(10, ge=1, le=200)


AskArchetype = Annotated[Archetype, Query()]
AskLikeness = Annotated[Likeness, Query()]
AskBrief = Annotated[Brief, Query()]
AskRanking = Annotated[Ranking, Query()]
Several = Annotated[list[str], Query(default_factory=list)]
