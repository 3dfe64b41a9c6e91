"""What every benchmark module is handed: inputs, stopwatches and a table of results."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import scoutline

REAL_DATASETS = {
    "wyscout": ("wyscout", None),
    "statsbomb": ("statsbomb", None),
    "fbref": ("fbref/soccerdata", None),
    "understat": ("understat/*epl*", None),
    "fifa": ("fifa/players_21.csv.zip", "2020/21"),
}

# Started from this small process, a child's peak memory is its own and not the benchmark's.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # Of the largest single process.


@dataclass(frozen=True)
class Bench:
    data: Path  # The real data.
    scratch: Path

    @property
    def workspace(self) -> scoutline.Workspace:
        return scoutline.Workspace(self.scratch / "workspace")

    def dataset(self, name: str) -> scoutline.Dataset:
        """`world` or one of REAL_DATASETS, imported on first use."""
        if name not in self.workspace.store.names():
            pattern, season = REAL_DATASETS.get(name, (None, None))
            paths = sorted(self.data.glob(pattern)) if pattern else self.world_files()
            self.workspace.import_files(paths, name, season=season)
        return self.workspace.dataset(name)

    def priced(self, name: str) -> scoutline.Dataset:
        """A second copy of one of REAL_DATASETS, with Transfermarkt's prices."""
        if (copy := f"{name}-priced") not in self.workspace.store.names():
            pattern, season = REAL_DATASETS[name]
            self.workspace.import_files(sorted(self.data.glob(pattern)), copy, season=season)
            self.workspace.dataset(copy).link(self.data / "transfermarkt")
        return self.workspace.dataset(copy)

    def world_files(self) -> list[Path]:
        if not (self.scratch / "exports").exists():
            shutil.unpack_archive(self.data / "world/exports.tar.xz", self.scratch)
        return sorted((self.scratch / "exports").glob("*.csv"))

    def later_files(self) -> list[Path]:
        """The same leagues two years on. Their folder's name gives the season."""
        if not (self.scratch / "2025-26").exists():
            shutil.unpack_archive(self.data / "later/exports.tar.xz", self.scratch)
        return sorted((self.scratch / "2025-26").glob("*.csv"))

    def seconds(self, work: Callable[[], object], repeat: int = 1) -> float:
        """The median wall time of a library call."""
        times = []
        for _ in range(repeat):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def process(self, *command: object, repeat: int = 1) -> Usage:
        """The median run of a whole process."""
        environment = os.environ | {"SCOUTLINE_WORKSPACE": str(self.workspace.folder)}
        launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        runs = []
        for _ in range(repeat):
            done = subprocess.run(launch, env=environment, capture_output=True, text=True, check=False)
            if done.returncode:
                raise RuntimeError(f"{command} failed:\n{done.stderr}")
            runs.append(Usage(*map(float, done.stdout.split())))
        return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]

    def command(self, *arguments: object, repeat: int = 1) -> Usage:
        return self.process(sys.executable, "-m", "scoutline", *arguments, repeat=repeat)

    def record(self, what: str, value: float, unit: str, target: str = "") -> None:
        print(f"| {what} | {float(f'{value:.3g}'):g} {unit} | {target} |", flush=True)
