"""
Runs commands and kills each at its Nth touch of the workspace. Reads `[N, ARGUMENT...]` lines, and answers
each with `[EXIT CODE, TOUCHES]`. Forking from one loaded process is much cheaper than starting afresh.
"""

import json
import os
import signal
import sqlite3
import sys
from contextlib import redirect_stdout
from importlib import import_module

from scoutline.cli.main import main

WRITES = ("CREATE", "INSERT", "COMMIT", "PRAGMA journal_mode", "PRAGMA user_version =")

for heavy in (
    "sklearn.linear_model",
    "sklearn.ensemble",
    "scoutline.scouting.xg.chances",
    "scoutline.readers.wyscout",
    "scoutline.scouting.shortlists.lists",
    "scoutline.scouting.settings.setting",
):
    import_module(heavy)


def run_until(fatal_touch, arguments, tally):
    workspace, touches = arguments[-1], 0

    def touch():
        nonlocal touches
        touches += 1
        os.write(tally, b".")
        if touches == fatal_touch:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(lambda _, about: about and str(about[0]).startswith(workspace) and touch())
    # The hook hears of an operation before it happens. This is the moment at which a file is half written.
    os.fsync = lambda handle: touch()
    connect = sqlite3.connect

    def traced(*where, **options):
        database = connect(*where, **options)
        database.set_trace_callback(lambda statement: statement.lstrip().startswith(WRITES) and touch())
        return database

    sqlite3.connect = traced
    try:
        with redirect_stdout(sys.stderr):
            main(arguments)
    except SystemExit as exit:
        os._exit(exit.code)


for line in sys.stdin:
    fatal_touch, *arguments = json.loads(line)
    counted, tally = os.pipe()
    if not (child := os.fork()):
        run_until(fatal_touch, arguments, tally)
    os.close(tally)
    with os.fdopen(counted, "rb") as dots:
        touches = len(dots.read())
    print(json.dumps([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), touches]), flush=True)
