"""
Importing events, beside kloppy and duckstatsbomb.
Theirs is the load to a data frame, in a process that has already started. Ours also does minutes, profiles
and writing, and is timed twice: as a library call in a started process, and as a whole command.
duckstatsbomb needs an older DuckDB, so it gets a virtual environment of its own, unless
DUCKSTATSBOMB_PYTHON names an interpreter that has it.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
import time
import venv
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.harness import Usage

PEERS = Path(__file__).parent / "peers" / "readers.py"
ROUNDS = 5


def measured(workspace, *arguments) -> Usage:
    """One command, with the CPU time and the memory of all its processes added up."""
    command = [sys.executable, "-m", "scoutline", *map(str, arguments), "--workspace", str(workspace)]
    start, before, peak = time.perf_counter(), os.times(), 0
    with tempfile.TemporaryFile("w+") as log, psutil.Popen(command, stdout=log, stderr=log) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read()}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Usage(time.perf_counter() - start, cpu, peak / 2**20)


def peer_rate(name, folder, count, python=sys.executable):
    command = [python, PEERS, name, folder, str(count)]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def python_with_duckstatsbomb(folder):
    if named := os.environ.get("DUCKSTATSBOMB_PYTHON"):
        return named
    venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "-q", "duckstatsbomb", "duckdb<2", "pandas"], check=True)
    return python


def run(bench):
    with tarfile.open(bench.data / "statsbomb/open-data.tar.xz") as archive:
        archive.extractall(bench.scratch / "statsbomb", filter="data")
    statsbomb = next((bench.scratch / "statsbomb").rglob("events")).parent
    inputs = {
        "Wyscout": (bench.data / "wyscout", 1941),
        "StatsBomb": (statsbomb, len(list(statsbomb.glob("events/*")))),
    }
    duck = python_with_duckstatsbomb(bench.scratch / "duck")
    comparisons = {
        "Wyscout": [("kloppy", 30, ("kloppy_on_wyscout", inputs["Wyscout"][0], 20))],
        "StatsBomb": [
            ("kloppy", 20, ("kloppy_on_statsbomb", statsbomb, 8)),
            ("duckstatsbomb", 2, ("duckstatsbomb", *inputs["StatsBomb"], duck)),
        ],
    }
    for provider, (folder, matches) in inputs.items():
        calls = {"the library call": ("scoutline", folder, matches)}
        calls |= {peer: arguments for peer, _, arguments in comparisons[provider]}
        runs, rates = [], dict.fromkeys(calls, 0.0)
        # A shared machine's speed drifts, so the contestants take turns, and each keeps his best.
        for turn in range(ROUNDS):
            runs.append(
                measured(bench.scratch / "imports", "import", folder, "--dataset", f"{provider}{turn}")
            )
            for name, arguments in calls.items():
                rates[name] = max(rates[name], peer_rate(*arguments))
        usage = min(runs, key=lambda run: run.cpu_seconds)
        bench.record(f"Import {matches:,} {provider} matches", usage.seconds, "s")
        bench.record(f"{provider}: peak memory of all processes", usage.peak_mb, "MB", "under 1,500 MB")
        ours = {
            "the whole command": matches / usage.cpu_seconds,
            "the library call": rates["the library call"],
        }
        for how, speed in ours.items():
            bench.record(f"{provider}: Scoutline, {how}", speed, "matches a CPU second")
        for peer, target, _ in comparisons[provider]:
            bench.record(f"{provider}: {peer}", rates[peer], "matches a CPU second")
            for how, speed in ours.items():
                bench.record(
                    f"{provider}: {how} against {peer}", speed / rates[peer], "times", f"{target} times"
                )
