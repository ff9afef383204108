"""Stopping a student's function that would loop for ever.

Python's tracing hook counts the lines that the function runs. That needs no signal and no second
process, so it works in any thread and on any system, and a slow machine gives the same outcome.
"""

import dis
import sys
import sysconfig
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

# Lines in these files are not counted: a first import, or a `print` in a notebook, runs many.
LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[2]),
)


class Endless(BaseException):
    """The function was stopped. Its own `except Exception` lets this through."""

    def __init__(self, line: int) -> None:
        self.line = line  # where it had got to


class _Interruption(BaseException):
    """Raising this ends the tracing, so a bare `except:` that drops it starts the tracing again."""

    def __init__(self, resume: Callable[[], None]) -> None:
        self.resume = resume

    def __del__(self) -> None:
        self.resume()


class Watch:
    """Makes one `call`, which runs a student's `function`.

    It raises `Endless` after that many `lines`, or once `overdue()` is true.
    """

    def __init__(
        self, call: Callable[..., Any], function: Any, lines: int, overdue: Callable[[], bool]
    ) -> None:
        self.call, self.lines, self.overdue = call, lines, overdue
        self.file = getattr(getattr(function, "__code__", None), "co_filename", None)
        self.frames: list[FrameType] = []  # those that were running when it was interrupted
        self.stopped_at: int | None = None

    def __call__(self, *arguments: Any) -> Any:
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            answer = self.call(*arguments)
        except _Interruption:
            pass
        finally:
            self.frames.clear()
            sys.settrace(previous)
        if self.stopped_at is not None:
            raise Endless(self.stopped_at)
        return answer

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        file = frame.f_code.co_filename
        if file != self.file and _is_library(file):
            return None
        frame.f_trace_opcodes = _jumps_on_the_spot(frame.f_code)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event not in ("line", "opcode"):
            return self._on_line
        self.lines -= 1
        if self.lines < 0 or self.overdue():
            self.lines, self.stopped_at = -1, self.stopped_at or frame.f_lineno
            self.frames.append(frame)
            raise _Interruption(self._resume)
        return self._on_line

    def _resume(self) -> None:
        if self.frames:
            sys.settrace(self._on_call)
            for frame in self.frames:
                frame.f_trace = self._on_line


@lru_cache
def _jumps_on_the_spot(code: CodeType) -> bool:
    """In `while True: pass`, Python 3.11 never starts a line, so instructions are counted."""
    jumps = (step for step in dis.get_instructions(code) if step.opcode in dis.hasjrel)
    return any(step.argval == step.offset for step in jumps)


@lru_cache
def _is_library(file: str) -> bool:
    return file.startswith("<frozen ") or any(map(Path(file).is_relative_to, LIBRARIES))
