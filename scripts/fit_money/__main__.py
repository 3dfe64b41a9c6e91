"""
Fit the shipped weights of values, fees, wages and reach.

    python -m scripts.fit_money DATA SCRATCH [values] [deals] [reach]

Each stage builds on the one before, as it is saved. Values are fitted on half of the countries.
"""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench
from scoutline.models.money import weights

STAGES = ("values", "deals", "reach")


def main(data, scratch, *stages):
    if len(stages) != 1:
        # A process for each, because results are cached under the weights that it started with.
        for stage in stages or STAGES:
            subprocess.run([sys.executable, "-m", __package__, data, scratch, stage], check=True)
        return
    fitted = import_module(f"{__package__}.{stages[0]}").fit(Bench(Path(data), Path(scratch)))
    rounded = {model: {name: round(w, 3) for name, w in some.items()} for model, some in fitted.items()}
    lines = (f' "{model}": {json.dumps(some)}' for model, some in (dict(weights.shipped()) | rounded).items())
    Path(weights.__file__).with_name("shipped.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
