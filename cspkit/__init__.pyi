# The public interface. `__init__.py` reads this file, and imports each name when it is first used.

from .analysis.comparing.compare import compare
from .analysis.comparing.report import Comparison
from .analysis.comparing.study import Study
from .analysis.comparing.sweep import Sweep
from .analysis.explaining.explain import explain
from .analysis.explaining.report import Explanation
from .analysis.random_binary import random_binary
from .analysis.structure import Structure, structure
from .budget import Stats
from .compiling import COMPILED
from .errors import (
    CspError,
    InputError,
    LimitReached,
    ModelError,
    NoPuzzle,
    Unsupported,
    WrongAnswer,
)
from .loading import load
from .model.arrays import Array, element
from .model.check import check
from .model.constraints.base import GlobalConstraint, Predicate
from .model.constraints.counting import Cardinality, Count, NValues
from .model.constraints.different import AllDifferent, AllDifferentExcept, AllEqual
from .model.constraints.graphs import Connected, Loop, Path, Regions, SpanningTree
from .model.constraints.ordering import Circuit, Inverse, Lex, Ordered
from .model.constraints.regular import Regular
from .model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from .model.constraints.tables import ANY, NegativeTable, Table
from .model.element import where
from .model.exact_cover import ExactCover
from .model.expressions import Expression, Maximum, Minimum, Variable, all_of, any_of
from .model.model import Model
from .model.problem import Constraint
from .model.solution import Solution
from .solving.deducing.walkthrough import hints
from .solving.forcing import Forced
from .solving.making.boards import make_board
from .solving.making.maker import make_puzzle, make_puzzles
from .solving.making.puzzle import Puzzle
from .solving.questions import count, forced, propagate, solutions, solve, unique
from .solving.results import Propagation, Result
from .solving.solver import Solver
from .solving.uniqueness import Uniqueness
from .teach.trace import Trace, trace

__version__: str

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
