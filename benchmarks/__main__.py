"""Time every feature: `python -m benchmarks [AREA...]`, with SCOUTLINE_TEST_DATA set."""

import os
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench

AREAS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "harness", "peers")
]


def main(areas: list[str]) -> None:
    if "SCOUTLINE_TEST_DATA" not in os.environ or not set(areas) <= set(AREAS):
        sys.exit(f"{__doc__}\nThe areas are {', '.join(AREAS)}.")
    for area in areas or AREAS:
        print(f"\n### {area}\n\n| What | Measured | Target |\n|---|---|---|")
        # A folder each, so that no area finds another's work in a cache.
        with tempfile.TemporaryDirectory() as scratch:
            import_module(f"benchmarks.{area}").run(
                Bench(Path(os.environ["SCOUTLINE_TEST_DATA"]), Path(scratch))
            )


if __name__ == "__main__":
    main(sys.argv[1:])
