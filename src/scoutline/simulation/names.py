"""Names that nobody could take for a real player's or club's."""

from itertools import product

import numpy as np

_FIRST = (
    "Ablo Brix Corvo Dazo Elko Fenno Gavo Hobb Ixo Jorvo Kelb Lumo Mirko Nobo Orlo Pim Quill Rusk Sabo Tovo "
    "Ulko Vanto Wex Yarro Zeb"
)
_STEMS = (
    "Acorn Bramble Cobble Dapple Ember Fennel Gimble Hazel Inkle Juniper Kettle Lantern Marble Nettle Otter "
    "Pebble Quibble Ripple Saffron Thimble Umber Velvet Walnut Yarrow Zephyr Biscuit Candle Drizzle Fiddle "
    "Goblet Hammock Jumble Kipper Lemon Muffin Noodle Pickle Quartz Rhubarb Tinsel"
)
_ENDINGS = (
    "boot whistle foot spark wick thorn gale flint drift crest moss quill shank spur stride tuft vane wing "
    "bolt chime dash fleck glen hatch knot latch mast notch plume reed"
)
_PLACES = "ton mouth ford bury field haven"
_MASCOTS = "Badgers Comets Dodos Foxes Herons Lynxes Newts Owls Puffins Walruses Yetis"


def _drawn(rng: np.random.Generator, pool: list[str], count: int) -> list[str]:
    """All different: once the pool is used up, it is used again with a number."""
    order = rng.permutation(len(pool))
    turns = (divmod(place, len(pool)) for place in range(count))
    return [pool[order[at]] + (f" {lap + 1}" if lap else "") for lap, at in turns]


def player_names(rng: np.random.Generator, count: int) -> list[str]:
    """Surnames repeat only in a world of more than 1,200 players, so a surname finds one man in the demo."""
    surnames = rng.permutation([stem + end for stem, end in product(_STEMS.split(), _ENDINGS.split())])
    firsts = _FIRST.split()
    start = rng.integers(len(firsts), size=len(surnames))
    names = []
    for number in range(count):
        lap, at = divmod(number, len(surnames))
        name = f"{firsts[(start[at] + lap) % len(firsts)]} {surnames[at]}"
        names.append(name if lap < len(firsts) else f"{name} {lap // len(firsts) + 1}")
    return names


def team_names(rng: np.random.Generator, count: int) -> list[str]:
    towns = _drawn(rng, [stem + end for stem, end in product(_STEMS.split(), _PLACES.split())], count)
    return [f"{town} {rng.choice(_MASCOTS.split())}" for town in towns]
