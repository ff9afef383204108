"""cspkit: declare a puzzle once, solve it on several backends, and check the answers.

The names in `__all__` are the public interface, with the modules that the manual names.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cspkit.budget import Stats
from cspkit.compiling import COMPILED
from cspkit.errors import (
    CspError,
    InputError,
    LimitReached,
    ModelError,
    NoPuzzle,
    Unsupported,
    WrongAnswer,
)
from cspkit.model.arrays import Array, element
from cspkit.model.check import check
from cspkit.model.constraints.base import GlobalConstraint, Predicate
from cspkit.model.constraints.counting import Cardinality, Count, NValues
from cspkit.model.constraints.different import AllDifferent, AllDifferentExcept, AllEqual
from cspkit.model.constraints.graphs import Connected, Loop, Path, Regions, SpanningTree
from cspkit.model.constraints.ordering import Circuit, Inverse, Lex, Ordered
from cspkit.model.constraints.regular import Regular
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from cspkit.model.constraints.tables import ANY, NegativeTable, Table
from cspkit.model.element import where
from cspkit.model.expressions import Expression, Maximum, Minimum, Variable, all_of, any_of
from cspkit.model.model import Model
from cspkit.model.problem import Constraint
from cspkit.model.solution import Solution
from cspkit.solving.forcing import Forced
from cspkit.solving.questions import count, forced, propagate, solutions, solve, unique
from cspkit.solving.results import Propagation, Result
from cspkit.solving.solver import Solver
from cspkit.solving.uniqueness import Uniqueness
from cspkit.version import VERSION as _VERSION

__version__ = _VERSION

# Imported when first used, so that a plain solve does not pay for them. Each is also imported
# under TYPE_CHECKING, for type checkers, and listed in __all__.
_LAZY = {
    "Comparison": "cspkit.analysis.comparing.report",
    "ExactCover": "cspkit.model.exact_cover",
    "Explanation": "cspkit.analysis.explaining.report",
    "Puzzle": "cspkit.solving.making.puzzle",
    "Structure": "cspkit.analysis.structure",
    "Study": "cspkit.analysis.comparing.study",
    "Sweep": "cspkit.analysis.comparing.sweep",
    "Trace": "cspkit.teach.trace",
    "compare": "cspkit.analysis.comparing.compare",
    "explain": "cspkit.analysis.explaining.explain",
    "hints": "cspkit.solving.deducing.walkthrough",
    "load": "cspkit.loading",
    "make_board": "cspkit.solving.making.boards",
    "make_puzzle": "cspkit.solving.making.maker",
    "make_puzzles": "cspkit.solving.making.maker",
    "random_binary": "cspkit.analysis.random_binary",
    "structure": "cspkit.analysis.structure",
    "trace": "cspkit.teach.trace",
}

__all__ = [
    "ANY",
    "COMPILED",
    "AllDifferent",
    "AllDifferentExcept",
    "AllEqual",
    "Array",
    "Cardinality",
    "Circuit",
    "Comparison",
    "Connected",
    "Constraint",
    "Count",
    "CspError",
    "Cumulative",
    "ExactCover",
    "Explanation",
    "Expression",
    "Forced",
    "GlobalConstraint",
    "InputError",
    "Inverse",
    "Lex",
    "LimitReached",
    "Loop",
    "Maximum",
    "Minimum",
    "Model",
    "ModelError",
    "NValues",
    "NegativeTable",
    "NoOverlap",
    "NoOverlap2D",
    "NoPuzzle",
    "Ordered",
    "Path",
    "Predicate",
    "Propagation",
    "Puzzle",
    "Regions",
    "Regular",
    "Result",
    "Solution",
    "Solver",
    "SpanningTree",
    "Stats",
    "Structure",
    "Study",
    "Sweep",
    "Table",
    "Trace",
    "Uniqueness",
    "Unsupported",
    "Variable",
    "WrongAnswer",
    "all_of",
    "any_of",
    "check",
    "compare",
    "count",
    "element",
    "explain",
    "forced",
    "hints",
    "load",
    "make_board",
    "make_puzzle",
    "make_puzzles",
    "propagate",
    "random_binary",
    "solutions",
    "solve",
    "structure",
    "trace",
    "unique",
    "where",
]

if TYPE_CHECKING:
    from cspkit.analysis.comparing.compare import compare
    from cspkit.analysis.comparing.report import Comparison
    from cspkit.analysis.comparing.study import Study
    from cspkit.analysis.comparing.sweep import Sweep
    from cspkit.analysis.explaining.explain import explain
    from cspkit.analysis.explaining.report import Explanation
    from cspkit.analysis.random_binary import random_binary
    from cspkit.analysis.structure import Structure, structure
    from cspkit.loading import load
    from cspkit.model.exact_cover import ExactCover
    from cspkit.solving.deducing.walkthrough import hints
    from cspkit.solving.making.boards import make_board
    from cspkit.solving.making.maker import make_puzzle, make_puzzles
    from cspkit.solving.making.puzzle import Puzzle
    from cspkit.teach.trace import Trace, trace


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        advice = f"; write csp.{name}imum" if name in ("Max", "Min") else ""
        raise AttributeError(f"module 'cspkit' has no attribute {name!r}{advice}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return __all__
