"""Teaching with cspkit: traces and their player, exercises, grading and exams."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cspkit.backends.local.log import load_log
from cspkit.backends.textbook.network import Arc
from cspkit.teach.exercises.algorithm_x import check_algorithm_x
from cspkit.teach.exercises.backtracking import check_backtrack
from cspkit.teach.exercises.catalogue import Exercise, check, starter
from cspkit.teach.exercises.checkers import (
    check_ac3,
    check_forward_check,
    check_order,
    check_revise,
    check_select,
)
from cspkit.teach.exercises.min_conflicts import check_min_conflicts
from cspkit.teach.exercises.propagators import check_prune
from cspkit.teach.exercises.verdicts import Verdict
from cspkit.teach.trace import SideBySide, Trace, load_trace

if TYPE_CHECKING:
    from cspkit.teach.exams.exam import exam
    from cspkit.teach.grading.marking import grade

# Imported when first used, so that a trace does not pay for them.
_LAZY = {"exam": "cspkit.teach.exams.exam", "grade": "cspkit.teach.grading.marking"}

__all__ = [
    "Arc",
    "Exercise",
    "SideBySide",
    "Trace",
    "Verdict",
    "check",
    "check_ac3",
    "check_algorithm_x",
    "check_backtrack",
    "check_forward_check",
    "check_min_conflicts",
    "check_order",
    "check_prune",
    "check_revise",
    "check_select",
    "exam",
    "grade",
    "load_log",
    "load_trace",
    "starter",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'cspkit.teach' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
