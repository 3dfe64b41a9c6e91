"""
Whether to keep, renew, sell, loan out or release a player. The thresholds are judgements.

Levels are in points against the club's usual regular.
"""

from dataclasses import dataclass

KEEP, RENEW, SELL, LOAN_OUT, RELEASE = "keep", "renew", "sell", "loan out", "release"
FIRST_CHOICE, COVER = "first choice", "cover"
# The least level for a new contract, and for keeping a man who has one.
_GOOD_ENOUGH = {FIRST_CHOICE: (-6, -10), COVER: (-4, -7)}
_SECOND_KEEPER = (-8, -10)
LIKELY_REGULAR, _SELDOM_PLAYS = 0.5, 0.3
OLDEST_PROSPECT, _LEAST_POTENTIAL = 23, -3
_LOAN_AGES = (19, 23)
_OLDEST_TO_EXTEND = 29
_LAST_YEAR = 1.5
# He is worth selling if his fee pays for two like him, and falls by a quarter in a year.
_DEAR, _FALLING = 2.0, 0.75
# Of the value of the club's usual player: the least fee that is worth waiting for, and the least value for
# which a young player is not let go for nothing.
_WORTH_A_SALE, _ASSET = 0.1, 0.4


@dataclass(frozen=True)
class Case:
    """What is known of one player."""

    age: int
    is_keeper: bool
    place: str | None  # In next season's side.
    lead: float  # Over the next two seasons.
    potential: float
    chance: float  # That he is a regular next season.
    ends: bool  # His contract, now.
    years_left: float | None
    value: float
    fee: float
    fee_in_a_year: float
    replacement_fee: float | None  # None if nobody as good could be signed.
    usual_value: float

    @property
    def is_needed(self) -> bool:
        if self.place is None:
            return self.chance >= LIKELY_REGULAR and self.lead >= _GOOD_ENOUGH[COVER][0]
        least = _SECOND_KEEPER if self.is_keeper and self.place == COVER else _GOOD_ENOUGH[self.place]
        is_used = self.place == FIRST_CHOICE or self.is_keeper or self.chance >= _SELDOM_PLAYS
        return (self.lead >= least[not self.ends] and is_used) or self.chance >= LIKELY_REGULAR

    @property
    def is_prospect(self) -> bool:
        return self.age <= OLDEST_PROSPECT and self.potential >= _LEAST_POTENTIAL

    @property
    def is_asset(self) -> bool:
        return self.age <= OLDEST_PROSPECT and self.value > _ASSET * self.usual_value

    @property
    def in_last_year(self) -> bool:
        return self.years_left is not None and self.years_left <= _LAST_YEAR

    @property
    def advice(self) -> str:
        if self.ends:
            return RENEW if self.is_needed or self.is_prospect or self.is_asset else RELEASE
        if (self.is_needed or self.is_prospect) and self.in_last_year and self.age <= _OLDEST_TO_EXTEND:
            return RENEW
        if self.is_needed:
            is_dear = self.fee >= _DEAR * max(self.replacement_fee or self.fee, 1)
            return SELL if is_dear and self.fee_in_a_year <= _FALLING * self.fee else KEEP
        if self.age < _LOAN_AGES[0] or (self.is_prospect and self.chance >= _SELDOM_PLAYS):
            return KEEP
        if self.is_prospect or self.age <= _LOAN_AGES[1]:
            return LOAN_OUT
        return SELL if self.fee > _WORTH_A_SALE * self.usual_value else RELEASE
