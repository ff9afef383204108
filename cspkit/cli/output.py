"""What commands print: results on standard output, everything else on standard error."""

import json
import os
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import asdict
from enum import IntEnum
from fractions import Fraction
from pathlib import Path
from typing import Any, TextIO, cast

import numpy as np

from cspkit.budget import Stats
from cspkit.cli.spinner import SPINNER, Screen
from cspkit.errors import InputError
from cspkit.files import JSON_ENDINGS, TEXT_ENDINGS, ending_among, replacing
from cspkit.model.display import counted


class Exit(IntEnum):
    SOLVED = 0
    NO_SOLUTION = 1
    BAD_INPUT = 2
    CUT_SHORT = 3
    DISAGREE = 4
    CRASHED = 70
    INTERRUPTED = 130
    CLOSED_PIPE = 141
    TERMINATED = 143


def exit_status(status: str, complete: bool) -> Exit:
    if not complete:
        return Exit.CUT_SHORT
    return Exit.NO_SOLUTION if status == "unsat" else Exit.SOLVED


def status_of(found: int, complete: bool) -> str:
    """The status of a count or a listing."""
    return "sat" if found else "unsat" if complete else "unknown"


def say(message: str) -> None:
    SPINNER.write("stderr", f"{message}\n")


def count_text(found: int, complete: bool) -> str:
    """A count as a result line. One that was cut short must not read as the whole."""
    return str(found) if complete else f"at least {found}"


def count_summary(found: int, complete: bool, noun: str = "solution") -> str:
    words = counted(found, noun)
    return words if complete else f"cut short after {words}; there may be more"


def effort(stats: Stats) -> str:
    parts = stats.backend, counted(stats.nodes, "node"), f"{stats.seconds:.3f} s"
    return ", ".join(filter(None, parts))


def standing(stats: Stats) -> str:
    """How far an optimisation has come, as in "best 52, bound 48, gap 7.7%"."""
    parts = [f"best {stats.objective}"] if stats.objective is not None else []
    if stats.bound is not None:
        parts.append(f"bound {stats.bound}")
    if stats.gap is not None:
        parts.append("gap under 0.1%" if 0 < stats.gap < 0.001 else f"gap {stats.gap:.1%}")
    return ", ".join(parts)


def ending_of(output: str | None, as_json: bool, others: Collection[str] = ()) -> tuple[str, bool]:
    """The ending of `-o`: text, JSON or one of the command's `others`. And is JSON asked for?"""
    ending = ending_among(output, (*TEXT_ENDINGS, *JSON_ENDINGS, *(() if as_json else others)))
    return ending, as_json or ending in JSON_ENDINGS


class _NothingWritten(Exception):
    pass


@contextmanager
def destination(path: str | None) -> Iterator[TextIO]:
    """Where results go: standard output, or a file that appears only when it is whole.

    With no results, as when there is no solution, a file of that name is left as it was.
    """
    if path is None or path == "-":
        yield cast(TextIO, Screen()) if sys.stdout.isatty() else sys.stdout
        return
    with suppress(_NothingWritten), replacing(path) as scratch:
        with scratch.open("w", encoding="utf-8") as stream:
            yield stream
        if not scratch.stat().st_size:
            raise _NothingWritten


def check_output(path: str | None, *inputs: str) -> None:
    """Before any work is done, refuse a file that is one of the `inputs` or cannot be written."""
    if path is None or path == "-" or Path(path).is_char_device() or Path(path).is_fifo():
        return
    if os.path.exists(path) and any(
        os.path.exists(x) and os.path.samefile(x, path) for x in inputs
    ):
        raise InputError("is an input too, and would be lost; give -o another name", path)
    with destination(path):
        pass


def json_line(status: str, complete: bool, stats: Stats, **fields: Any) -> str:
    """One problem's JSON object, with the fields that every command gives."""
    record = {"status": status, "complete": complete, **fields, "stats": asdict(stats)}
    return json.dumps(record, ensure_ascii=False, default=_as_json)


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, frozenset):
        return sorted(value, key=repr)
    return float(value) if isinstance(value, Fraction) else str(value)


@contextmanager
def progress(state: Stats | str = "working") -> Iterator[Callable[[Stats | str], None]]:
    """A function to say how work is going. A terminal shows that, once it has taken a second."""
    started = time.perf_counter()

    def show(latest: Stats | str) -> None:
        nonlocal state
        state = latest

    def words() -> str:
        seconds = f"{time.perf_counter() - started:.0f} s"
        if isinstance(now := state, str):
            return f"{now} ({seconds})"
        if not now.nodes and not now.solutions:
            return f"preparing ({seconds})"
        found = f"{counted(now.solutions, 'solution')} so far"
        if now.bound is not None or now.objective is not None:
            found += f": {standing(now)}"
        work = counted(now.conflicts, "conflict") if now.conflicts else counted(now.nodes, "node")
        return f"{found} ({now.backend}, {work}, {seconds})"

    with SPINNER.turning(words) if sys.stderr.isatty() else nullcontext():
        yield show


def reading(*files: str | None) -> AbstractContextManager[Any]:
    """Progress while files are read, unless someone is typing one of them."""
    return nullcontext() if "-" in files and sys.stdin.isatty() else progress("reading")
