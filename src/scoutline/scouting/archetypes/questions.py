"""Questions about kinds of player."""

from typing import ClassVar

from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, seed_option, top_option

PROFILE, SUBTYPES, ODDS = "Typical profile (8 in 10 lie from low to high)", "Sub-types", "Odds in a match"
BY_POSITION, HELD_OUT_ODDS = "By position", "Odds on held-out matches"
_METHODS = ("mixture", "gan", "concat-input", "concat-hidden")


class _Generating(Question):
    gender: str | None = option(
        None,
        "Default: whichever the dataset has more of.",
        label="Men or women",
        choices=("men", "women", "any"),
    )
    steps: int | None = option(None, "The GANs' training steps.", least=1, most_on_web=8000)
    seed: int = seed_option()


class Sample(_Generating):
    """4,000 generated rows: a match's counts each on events, else a season's figures per 90 minutes."""

    name = "archetype.sample"
    answered_by = "portrait.sample"
    needs = ("performances",)

    blend: Texts = argument("Positions and their shares, such as LB=0.7.", metavar="POSITION[=WEIGHT]...")
    level: str | None = option(
        None,
        "His place by level among this dataset's regulars of the position: world-class, elite, good, "
        "average, weak, or a percentile from 0 to 100. Default: any.",
    )
    method: str = option(
        "mixture",
        "gan is the projection GAN, and the concats its baselines. Each trains on first use.",
        label="Generator",
        choices=_METHODS,
    )


class Archetype(Sample, Filters):
    """Describe a kind of player, and find the real ones nearest to it.

    Give a position, ST, or a blend, LB=0.7 LW=0.3. Thresholds shape the type as well as filtering the real
    players, who by default come from the blend's positions in the latest season.
    """

    name = command = "archetype"
    topic, example = "search", "archetype LB=0.7 LW=0.3 --max-age 25"
    answered_by = "portrait.archetype"
    picture = "the type's profile, sub-types and odds"
    defaults: ClassVar = {"position": "those of the blend"}
    tables: ClassVar = {"profile": PROFILE, "subtypes": SUBTYPES, "odds": ODDS}

    top: int = top_option()


class EvaluateArchetypes(_Generating):
    """Are generated players like real ones? The GAN against its baselines and the mixture.

    Trains every method for every seed, which takes minutes. For a first look, take one seed.
    """

    name, command = "archetype.evaluate", "evaluate archetypes"
    example = "evaluate archetypes --seeds 1"
    answered_by = "evaluation.evaluate"
    picture = "the comparison"
    tables: ClassVar = {"positions": BY_POSITION, "odds": HELD_OUT_ODDS}

    methods: Texts = option((), "Default: all four.", flag="method", choices=_METHODS)
    grid: bool = option(False, "Test on the 25-Gaussian grid, and not on the dataset's rows.")
    seeds: int = option(5, "Runs of each method.", least=1)
