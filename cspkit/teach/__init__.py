"""Teaching with cspkit: traces, their player, and a checker for exercises."""

from cspkit.backends.textbook.network import Arc
from cspkit.teach.exercises.checkers import (
    Verdict,
    check_ac3,
    check_order,
    check_revise,
    check_select,
)
from cspkit.teach.trace import SideBySide, Trace

__all__ = [
    "Arc",
    "SideBySide",
    "Trace",
    "Verdict",
    "check_ac3",
    "check_order",
    "check_revise",
    "check_select",
]
