"""Measure again the tables of docs/accuracy.md: `python -m accuracy [TABLE...]`. Set SCOUTLINE_TEST_DATA."""

import os
import sys
import tempfile
from pathlib import Path

from accuracy import ability, generated, matches, money, people, seasons, weekly, window  # noqa: F401
from accuracy.headlines import README, readme
from accuracy.page import PAGE, TABLES, with_table
from benchmarks.harness import Bench


def main(names: list[str]) -> None:
    if "SCOUTLINE_TEST_DATA" not in os.environ or not set(names) <= TABLES.keys():
        sys.exit(f"{__doc__}\nThe tables are {', '.join(TABLES)}.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            Path(os.environ["SCOUTLINE_TEST_DATA"]), Path(os.environ.get("SCOUTLINE_SCRATCH", scratch))
        )
        for name in names or TABLES:
            print(name, flush=True)
            rows = list(TABLES[name](bench))
            PAGE.write_text(with_table(PAGE.read_text("utf-8"), name, rows), "utf-8")
            README.write_text(readme(), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
