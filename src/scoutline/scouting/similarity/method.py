"""From a question's options to the method that compares the players."""

from scoutline.data.similarity import Method
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.models.similarity.som import DEFAULT_GRID
from scoutline.models.similarity.style import CONTEXTS, DEFAULT_CONTEXT
from scoutline.scouting.options import Options
from scoutline.scouting.similarity.questions import SearchOptions
from scoutline.scouting.weights import group_weights

_MOST_UNITS = 400


def method_of(options: Options, name: str) -> Method:
    asked = options.into(SearchOptions, method=name)
    weights = {group: weight for group, weight in group_weights(asked.weights).items() if weight != 1}
    context = DEFAULT_CONTEXT if asked.context is None else tuple(sorted(set(asked.context) - {"none"}))
    grid = asked.grid or DEFAULT_GRID
    if unknown := sorted(set(context) - set(CONTEXTS)):
        words = f"{{option:context}} takes {listed(list(CONTEXTS))} or none, not {{given}}."
        raise InputError(Notice("option", words, given=listed(unknown)))
    if weights and name != "style":
        raise InputError(Notice("option", "{option:weights} works only with {option:method} style."))
    if not 2 <= grid[0] * grid[1] <= _MOST_UNITS:
        raise InputError(
            Notice("option", f"{{option:grid}} needs from 2 to {_MOST_UNITS} units, such as 2x3.")
        )
    settings = (grid, asked.k, asked.scale, asked.columns, asked.seed)
    return Method(name, tuple(sorted(weights.items())), context, *settings)
