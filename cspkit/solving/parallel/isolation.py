"""Calls that may hang or crash, each in a fresh process that is killed at its limits.

A call's input is empty, what it prints is discarded, and the processes that it starts end with it.
This guards against accidents. It is no sandbox: the call can do whatever its user can.

The process is a plain subprocess, which even a worker of Dask may start. It reads its call from a
scratch folder and writes its messages there, so neither side ever waits for the other.
"""

import faulthandler
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import cloudpickle

from cspkit.solving.parallel.workers import Workers, stop_if_dismissed
from cspkit.solving.users_code import pack

psutil: Any = import_module("psutil")

STARTING = 60.0  # seconds for Python to start, and to load and prepare a call
LOOK = 0.02  # seconds between two looks at a process
WEIGHING = 0.1  # seconds between two sums of its memory, which take longer

Ending = Literal["returned", "raised", "time", "memory", "died"]


@dataclass(frozen=True)
class Call:
    function: Callable[[], Any]
    time_limit: float  # seconds of wall time, from when the function is called
    memory_limit: float | None = None  # megabytes resident, with Python's own and any children's
    prepare: Callable[[], Any] | None = None  # called first, outside the time limit


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    value: Any = None  # if it returned
    cause: str = ""  # otherwise, the exception or how the process ended
    reports: Sequence[Any] = ()  # what it passed to `report`, however it ended
    seconds: float = 0.0  # since the function was called, as seen from outside


def isolated(
    calls: Iterable[Call],
    workers: int = 1,
    executor: Any = None,
    tick: Callable[[], None] | None = None,
) -> Generator[tuple[int, Outcome], None, None]:
    """Each call's number and outcome, as they end. Closing it kills those that are running.

    `workers` run at once, here or on the executor's machines.
    """
    numbered, running = enumerate(calls), dict[Future[Outcome], int]()
    with ExitStack() as stack:
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(workers))
        team = stack.enter_context(Workers(_supervise, workers, executor))
        while True:
            for number, call in islice(numbered, team.size - len(running)):
                limits = call.time_limit, call.memory_limit
                running[team.submit(pack(call), *limits)] = number
            if not running:
                return
            future = team.finished(running, tick)
            yield running.pop(future), future.result()


def _supervise(call: bytes, time_limit: float, memory_limit: float | None) -> Outcome:
    with TemporaryDirectory(prefix="cspkit-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / "call").write_bytes(call)
        (folder / "messages").touch()
        environment = {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONHASHSEED": "0",  # so that sets of strings have one order in every call
            "TMPDIR": scratch,  # so that a killed call leaves no files behind
            "OPENBLAS_NUM_THREADS": "1",  # NumPy's threads would only slow the start
        }
        with subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", scratch],
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            try:
                ending, cause, seconds = _watch(process, folder, time_limit, memory_limit)
            finally:
                _kill_all(process.pid)
        reports, last = [], partial(Outcome, ending, cause=cause)
        with open(folder / "messages", "rb") as messages, suppress(EOFError, pickle.PickleError):
            while True:  # a kill may have cut the last one short
                kind, content = pickle.load(messages)
                if kind == "report":
                    reports.append(content)
                else:
                    last = partial(Outcome, kind, **content)
        return last(reports=reports, seconds=seconds)


def _watch(
    process: "subprocess.Popen[bytes]", folder: Path, time_limit: float, memory_limit: float | None
) -> tuple[Ending, str, float]:
    """Wait for the process to end or to pass a limit. It may yet prove to have returned."""
    since = weighed = time.perf_counter()
    started = False
    while process.poll() is None:
        time.sleep(LOOK)
        stop_if_dismissed()
        now = time.perf_counter()
        if not started and (started := (folder / "started").exists()):
            since = now
        if now - since > (limit := time_limit if started else STARTING):
            return "time", f"was stopped after {limit:g} s", now - since
        if memory_limit is not None and now - weighed > WEIGHING:
            weighed = now
            if _megabytes(process.pid) > memory_limit:
                return "memory", f"used more than {memory_limit:g} MB of memory", now - since
    cause = f"ended with exit status {process.returncode}"
    with suppress(ValueError):
        cause = f"was killed by {signal.Signals(-process.returncode).name}"
    return "died", cause, time.perf_counter() - since if started else 0.0


def _family(id: int) -> list[Any]:
    """A process's descendants and, last, itself."""
    with suppress(psutil.Error):
        process = psutil.Process(id)
        return [*process.children(recursive=True), process]
    return []


def _megabytes(id: int) -> float:
    total = 0
    for process in _family(id):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def _kill_all(id: int) -> None:
    """Its group holds the children that it has left, but MiniZinc's solvers leave the group."""
    for process in _family(id):
        if process.pid != os.getpid() or sys.platform == "win32":  # or the group would be spared
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(id, signal.SIGKILL)


# The rest runs in the call's process.

_folder: Path | None = None


def report(value: Any) -> None:
    """Add to the outcome's `reports`. Outside an isolated call it does nothing."""
    _send("report", value)


def _send(kind: str, content: Any) -> None:
    if _folder is not None:
        message = cloudpickle.dumps((kind, content))
        with open(_folder / "messages", "ab") as messages:
            messages.write(message)


def _serve() -> None:
    global _folder
    _folder = Path(sys.argv.pop())
    threading.Thread(target=_follow, args=(os.dup(0), _folder), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        call: Call = pickle.loads((_folder / "call").read_bytes())
        if call.prepare is not None:
            call.prepare()
        # If the supervisor is killed, a loop in C may never let `_follow` run.
        faulthandler.dump_traceback_later(min(call.time_limit + STARTING, 1e6), exit=True)
        (_folder / "started").touch()
        _send("returned", {"value": call.function()})
    except MemoryError:
        _send("memory", {"cause": "ran out of memory"})
    except BaseException as error:
        _send("raised", {"cause": "".join(traceback.format_exception_only(error)).strip()})
    os._exit(0)  # with no wait for the call's threads


def _follow(pipe: int, folder: Path) -> None:
    """The pipe closes if the supervisor is killed."""
    os.read(pipe, 1)
    shutil.rmtree(folder, ignore_errors=True)
    _kill_all(os.getpid())
