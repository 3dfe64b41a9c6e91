"""Array types."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
# A fitted model at rest: named arrays of numbers or text, which load without running any code.
Arrays = dict[str, Array]
