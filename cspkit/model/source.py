"""Finding the line of the user's program that a declaration or a mistake came from."""

import inspect
import linecache
import os
import re
import site
import sys
import warnings
from types import CodeType, FrameType

from cspkit.errors import ModelError

_LANGUAGE = os.path.dirname(__file__) + os.sep
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_GALLERY = _PACKAGE + "gallery" + os.sep

_LONG = 20_000  # bytes of code, as in a program that another program wrote
_latest: tuple[CodeType | None, list[int]] = None, []

_LIBRARIES = (
    "<frozen ",
    _PACKAGE,
    os.path.dirname(os.__file__) + os.sep,
    *site.getsitepackages(),
    site.getusersitepackages(),
)

# Python's functions that ask for a truth value, and what says the same of unknowns.
_CALLS = {
    "max": "max() cannot compare variables; write csp.Maximum(xs)",
    "min": "min() cannot compare variables; write csp.Minimum(xs)",
    "any": "any() cannot combine conditions; write csp.any_of(conditions)",
    "all": "all() cannot combine conditions; write csp.all_of(conditions)",
    "sorted": "sorted() cannot compare variables; to require an order, write csp.Ordered(xs)",
}
_BOOL_MISTAKES = [
    (r"\bor\b", "`or` cannot combine conditions; write (a == 1) | (a == 2)"),
    (r"\band\b", "`and` cannot combine conditions; write (a == 1) & (b == 2)"),
    *((rf"\b{name}\(", advice) for name, advice in _CALLS.items()),
    (r"\bnot\b(?! in\b)", "`not` cannot negate a condition; write ~(a == 1)"),
    (r"[<>]=?[^<>(),]+[<>]", "comparisons cannot be chained; write (1 < x) & (x < 5)"),
    (r"\bif\b", "`if` cannot test a condition before it is solved; write a.implies(b)"),
]
_ANY_BOOL_MISTAKE = (
    "a condition has no truth value until it is solved; write a & b for `and`, a | b for `or`, "
    "~a for `not`, a.implies(b) for `if`, x.isin(values) for `in`, and (1 < x) & (x < 5) for a "
    "chain, with brackets around each comparison; write csp.Maximum, csp.Minimum, csp.any_of and "
    "csp.all_of for max(), min(), any() and all(); to compare a list or a NumPy array of "
    "variables, wrap it in csp.Array"
)


def is_library(file: str) -> bool:
    """Is this file part of Python, of cspkit or of an installed package, and so not the user's?"""
    return file.startswith(_LIBRARIES) and not file.startswith(_GALLERY)


def caller(depth: int = 1) -> tuple[str, int]:
    """The file and line of the nearest caller outside the model language."""
    frame = sys._getframe(depth)
    if frame.f_code.co_filename.startswith(_LANGUAGE):  # seldom, and this runs for each constraint
        frame = _outside(frame)
    return frame.f_code.co_filename, frame.f_lineno if frame.f_lasti < _LONG else _line(frame)


def _line(frame: FrameType) -> int:
    """`f_lineno` reads the code's table of lines from the top, each time."""
    global _latest
    code, lines = _latest
    if code is not frame.f_code:
        lines = [line or 0 for line, *_ in frame.f_code.co_positions()]
        _latest = frame.f_code, lines
    return lines[frame.f_lasti // 2]


def _outside(frame: FrameType) -> FrameType:
    while frame.f_code.co_filename.startswith(_LANGUAGE) and frame.f_back:
        frame = frame.f_back
    return frame


def warn(message: str) -> None:
    """Warn of a likely slip, at the line of the user's program that led to it."""
    frame: FrameType = sys._getframe()
    level = 1
    while frame.f_back and (file := frame.f_code.co_filename).startswith(_PACKAGE):
        if file.startswith(_GALLERY):
            break
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def used_as_bool() -> ModelError:
    """The error for `bool(expression)`, worded for what the offending line seems to do."""
    frame = _outside(sys._getframe())
    file, place = frame.f_code.co_filename, inspect.getframeinfo(frame, 0).positions
    if place and place.lineno:
        running = linecache.getline(file, place.lineno).encode()[place.col_offset :]
        if (call := re.match(rb"(\w+)\(", running)) and call[1].decode() in _CALLS:
            return ModelError(_CALLS[call[1].decode()])
    code = re.sub(r"""#.*|"[^"]*"|'[^']*'""", "", linecache.getline(file, frame.f_lineno))
    found = [advice for pattern, advice in _BOOL_MISTAKES if re.search(pattern, code)]
    return ModelError(found[0] if len(found) == 1 else _ANY_BOOL_MISTAKE)
