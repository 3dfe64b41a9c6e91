"""
Whether each column of numbers is a total, a rate per 90 or per match, or an average.

Each kind of evidence rules forms out: what is possible in football, whether playing time turns the numbers
into whole ones, and how they grow with playing time. What is left open is taken from the rest of the table,
or else put to the user.
"""

import re
from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.readers.tables.layout import COUNTED

# What a table of players can average per 90 minutes, be they all centre-backs or all forwards.
_POSSIBLE = {
    key: limits
    for limits, keys in {
        (0.0, 1.5): "goals non_penalty_goals assists headed_goals yellow_cards red_cards offsides",
        (0.015, 1.2): "xg npxg xag xa",
        (0.15, 6.5): "shots",
        (0.05, 5.0): "key_passes shots_on_target take_ons_won crosses_completed",
        (0.2, 9.0): "tackles interceptions fouls fouls_won",
        (0.15, 12.0): "take_ons clearances aerials_won",
        (0.8, 20.0): "recoveries progressive_passes",
        (4.0, 45.0): "duels",
        (8.0, 130.0): "passes passes_completed touches",
        (3000.0, 15000.0): "metres_run",
    }.items()
    for key in keys.split()
}
_AMOUNT = re.compile("xg|xa|metres|prevented")  # Their totals are no whole numbers.
_SURE = 3.0  # Standard errors.
_PROOF = 12.0  # The log of the odds against whole numbers by chance.
_FEWEST_ROWS = 8
_NARROW = 0.15  # Ratings and percentages differ from man to man by less than this share of their mean.


@dataclass(frozen=True)
class Numbers:
    values: Array  # NaN where blank.
    named: str | None  # The form that the header gives, or `rate` for one that says only "average".
    key: str  # The count that the header names, if it is one of ours.
    is_a_length: bool = False


@dataclass(frozen=True)
class Verdict:
    form: str
    is_sure: bool = True


def verdicts(columns: list[Numbers], minutes: Array, matches: Array) -> list[Verdict]:
    played = _Played(minutes, matches)
    left = [played.forms_left(column) for column in columns]
    # Headers that name a form set those columns apart, so only the bare ones speak for each other.
    bare = [n for n, column in enumerate(columns) if column.named in (None, "rate")]
    proven = {left[n][0] for n in bare if len(left[n]) == 1}
    has_totals = any(left[n] == ["total"] and not np.nan_to_num(columns[n].values % 1).any() for n in bare)
    rates = proven & {"per90", "per_match"}
    if not rates:
        open_rates = [columns[n].values for n in bare if "total" not in left[n] and "per_match" in left[n]]
        rates = played.rates_by_match_length(open_rates)
    found = [_verdict(column, forms, rates, has_totals) for column, forms in zip(columns, left, strict=True)]
    return [
        played.without_part_goals(column, verdict) for column, verdict in zip(columns, found, strict=True)
    ]


def _verdict(column: Numbers, forms: list[str], rates: set[str], has_totals: bool) -> Verdict:
    if (
        forms == ["total"]
        and rates
        and not has_totals
        and not column.key
        and np.nan_to_num(column.values % 1).any()
    ):
        return Verdict("total", False)  # Among rates, it may only have grown with minutes by chance.
    if len(forms) < 2:
        return (
            Verdict(forms[0])
            if forms
            else Verdict(column.named if column.named in COUNTED else "total", False)
        )
    usual = [form for form in forms if form in rates]
    if "total" in forms:
        # Among plain totals it is one more. But a table of rates may still give goals and xG as totals.
        return Verdict("total") if has_totals and not rates else Verdict([*usual, "total"][0], False)
    if len(usual) == 1:
        return Verdict(usual[0])
    # Beside totals, a column of his own is some mean, and is shown under its header as it stands.
    is_a_mean = "average" in forms and (has_totals or "per_match" not in forms)
    return Verdict("average") if is_a_mean else Verdict(forms[0], False)


class _Played:
    def __init__(self, minutes: Array, matches: Array) -> None:
        self.minutes, self.matches = minutes, matches
        self.exposure = {"total": np.ones(len(minutes)), "per90": minutes / 90, "per_match": matches}
        self.has_matches = bool((matches > 0).any())
        with np.errstate(divide="ignore", invalid="ignore"):
            self.length = minutes / matches

    def forms_left(self, column: Numbers) -> list[str]:
        rows = ~np.isnan(column.values) & (self.minutes > 0)
        values = column.values[rows]
        if column.named in ("percent", "average") or not values.any():
            return [column.named if column.named not in (None, "rate") else "total"]
        possible = [form for form in COUNTED if self._is_possible(column, form, rows)]
        if column.named in COUNTED:
            if column.named == "per_match" and not self.has_matches:
                return ["average"]
            return [form for form in possible if form == column.named]
        forms = possible if column.key else [*possible, "average"]
        # A mean distance hardly differs among those who have one. A distance per 90 does.
        own, narrow = (values[values != 0], 0.4) if column.is_a_length else (values, _NARROW)
        is_narrow = len(own) >= _FEWEST_ROWS and own.std() < narrow * abs(own.mean())
        growth, error = _elasticity(values, self.minutes[rows])
        grows, stays = growth > max(_SURE * error, 0.55), growth < min(1 - _SURE * error, 0.45)
        if (values % 1 == 0).all() and column.named is None:
            # Among regulars of all positions a total hardly grows with minutes, but it is far from narrow.
            on_a_scale = (values > 0).all() and (is_narrow or values.max() <= 100) and stays
            if "total" in forms and (column.key or not on_a_scale):
                return ["total"]
            if not column.key:
                return ["average"]
        if not column.key and ((is_narrow and not grows) or (values < 0).any()):
            return ["average"]
        whole = [
            form for form in forms if form in COUNTED[1:] and self._gives_whole_numbers(values, form, rows)
        ]
        if whole:
            return whole[:1]
        if grows and column.named is None:
            return [form for form in forms if form == "total"]
        if stays or column.named == "rate":
            forms = [form for form in forms if form != "total"]
        if not self.has_matches and not column.key:
            return [form for form in forms if form != "per_match"]
        if self.has_matches and "per90" in forms and np.nanmin(self.length[rows]) > 85:
            forms = [form for form in forms if form != "per_match"]  # They come to the same.
        if "per_match" in forms and "average" in forms:
            # A mean such as a rating does not rise with the minutes that he plays in a match.
            growth, error = _elasticity(values, self.length[rows])
            if growth < min(1 - _SURE * error, 0.3):
                forms.remove("per_match")
        return forms

    def without_part_goals(self, column: Numbers, verdict: Verdict) -> Verdict:
        """Nobody has made 0.4 tackles in all. A small total of that kind is more likely a rate."""
        rows = ~np.isnan(column.values) & (self.minutes > 0)
        is_whole = column.key and not _AMOUNT.search(column.key)
        if verdict.form != "total" or not is_whole or not (column.values[rows] % 1).any():
            return verdict
        return Verdict("per90", False) if self._is_possible(column, "per90", rows) else verdict

    def rates_by_match_length(self, columns: list[Array]) -> set[str]:
        """A rate per match grows with the minutes that he plays in one. Many columns together show it."""
        if len(columns) < 4 or not self.has_matches:
            return set()
        scaled = np.nan_to_num([values / np.nanmean(values) for values in columns], nan=1.0)
        growth, error = _elasticity(scaled.mean(axis=0), self.length)
        if growth > max(_SURE * error, 0.7):
            return {"per_match"}
        return {"per90"} if growth < min(1 - _SURE * error, 0.3) else set()

    def _is_possible(self, column: Numbers, form: str, rows: Array) -> bool:
        totals = (column.values * self.exposure[form])[rows]
        known = ~np.isnan(totals)
        if column.key not in _POSSIBLE or not known.any():
            return True
        least, most = _POSSIBLE[column.key]
        # One or two men may be keepers, or have had a wild few minutes.
        slack = 1 if known.sum() >= _FEWEST_ROWS and self.minutes[rows].sum() > 1800 else 30
        return bool(
            least / slack**2
            <= 90 * totals[known].sum() / self.minutes[rows][known].sum()
            <= most * slack**0.25
        )

    def _gives_whole_numbers(self, values: Array, form: str, rows: Array) -> bool:
        """A rate of something counted, times the playing time, is a whole number but for rounding."""
        decimals = next((n for n in range(5) if np.allclose(values, values.round(n), rtol=0, atol=1e-9)), 5)
        exact = self.exposure[form][rows]
        # FBref's users divide by its 90s, which have one decimal.
        for exposure in (exact, exact.round(1)):
            slack = 0.501 * 10.0**-decimals * exposure
            telling = (slack < 0.4) & (values != 0) & (exposure > 0)
            totals = (values * exposure)[telling]
            fits = np.abs(totals - totals.round()) <= slack[telling]
            # With ten matches, every number of one decimal gives a whole one.
            chances = np.maximum(2 * slack[telling], _share_that_is_whole(exposure[telling], decimals))
            if fits.sum() >= 0.9 * len(fits) and -np.log(chances[fits]).sum() > _PROOF:
                return True
        return False


def _share_that_is_whole(exposure: Array, decimals: int) -> Array:
    steps = 10**decimals
    return np.where(exposure % 1 == 0, np.gcd(exposure.astype(int), steps) / steps, 0)


def _elasticity(values: Array, time: Array) -> tuple[float, float]:
    """The power of `time` that the values follow, from its top and bottom thirds, and its standard error."""
    known = np.isfinite(time) & (time > 0)
    third = known.sum() // 3
    if third < 4:
        return 0.0, np.inf
    order = np.argsort(time[known], kind="stable")
    ends = [(np.abs(values[known][rows]), time[known][rows]) for rows in (order[:third], order[-third:])]
    (low, brief), (high, long) = ends
    spread = np.log(long.mean() / brief.mean())
    if spread < 0.01 or not low.any() or not high.any():
        return 0.0, np.inf
    error = np.sqrt(sum(part.var(ddof=1) / part.mean() ** 2 for part in (low, high)) / third)
    return float(np.log(high.mean() / low.mean()) / spread), float(error / spread)
