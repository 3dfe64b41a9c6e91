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
    "women": ("women/exports", None),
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

    def dataset(self, name: str, copy: str = "") -> scoutline.Dataset:
        """`world`, `later` (which is World with 2025/26) or one of REAL_DATASETS, imported on first use."""
        if name + copy not in self.workspace.store.names():
            pattern, season = REAL_DATASETS.get(name, (None, None))
            paths = sorted(self.data.glob(pattern)) if pattern else self.world_files()
            self.workspace.import_files(paths, name + copy, season=season)
            if name == "later":
                self.workspace.import_files(self.later_files(), name + copy, season="2025/26")
            if copy:
                self.workspace.dataset(name + copy).link(
                    [self.data / "transfermarkt", self.unpacked("transfers")]
                )
        return self.workspace.dataset(name + copy)

    def priced(self, name: str) -> scoutline.Dataset:
        """A second copy of a dataset, with Transfermarkt's prices and transfers."""
        return self.dataset(name, "-priced")

    def unpacked(self, folder: str) -> Path:
        if not (self.scratch / folder).exists():
            shutil.unpack_archive(next((self.data / folder).glob("*.tar.xz")), self.scratch / folder)
        return self.scratch / folder

    def world_files(self) -> list[Path]:
        return sorted(self.unpacked("world").glob("*/*.csv"))

    def later_files(self) -> list[Path]:
        return sorted(self.unpacked("later").glob("*/*.csv"))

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
