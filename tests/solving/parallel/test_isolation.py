"""Calls in processes of their own."""

import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from cspkit.solving.parallel.isolation import Call, isolated, report


def gone(id):
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        try:
            if psutil.Process(id).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def hang_with_a_child():
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
    report(subprocess.Popen(sleeper, start_new_session=True).pid)
    time.sleep(60)


def swell():
    held = b"x" * 300_000_000
    time.sleep(60)
    return held


def test_each_way_of_ending_costs_only_its_own_call(capfd):
    calls = [
        Call(lambda: print("noise") or sys.stdin.read() + "read", 60),
        Call(partial(sys.exit, 3), 60),
        Call(partial(os._exit, 3), 60),
        Call(hang_with_a_child, 1),
        Call(swell, 60, memory_limit=200),
        Call(lambda: 7, 0.5, prepare=partial(time.sleep, 0.7)),
    ]
    outcomes = dict(isolated(calls, workers=2))
    assert [(each.ending, each.value, each.cause) for _, each in sorted(outcomes.items())] == [
        ("returned", "read", ""),
        ("raised", None, "SystemExit: 3"),
        ("died", None, "ended with exit status 3"),
        ("time", None, "was stopped after 1 s"),
        ("memory", None, "used more than 200 MB of memory"),
        ("returned", 7, ""),
    ]
    assert gone(outcomes[3].reports[0]) and capfd.readouterr() == ("", "")


def test_an_interruption_kills_what_is_running(tmp_path):
    note = tmp_path / "id"

    def hang():
        note.write_text(str(os.getpid()))
        time.sleep(60)

    def interrupt():
        if note.exists() and note.read_text():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(isolated([Call(hang, 60)], tick=interrupt))
    assert gone(int(note.read_text()))
