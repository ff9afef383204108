"""Variables as plain names, which is how the checkers give them to a student's function.

A model's variable builds a constraint from `==`, and `deepcopy` makes another variable of it. These
are strings, so `in`, `remove`, `sorted` and copies all do what a student expects.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn, Self

from cspkit.backends.textbook.network import Arc
from cspkit.model.expressions import Variable

AN_ARC = "an arc has .variable, .other, .allows(value, other_value) and .dependents"


class Name(str):
    id: int
    values: Sequence[Any]

    @property
    def name(self) -> str:
        return str(self)

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class Named:
    """A problem's variables and arcs, in their own order."""

    def __init__(self, variables: Iterable[Variable], arcs: Iterable[Arc]) -> None:
        self.names = {x: Name(x.name) for x in variables}
        for x, name in self.names.items():
            name.id, name.values = x.id, x.values
        self.twins = {arc: NamedArc(arc, self) for arc in arcs}


class NamedArc:
    def __init__(self, arc: Arc, problem: Named) -> None:
        self._arc, self._problem = arc, problem
        self.variable, self.other = problem.names[arc.variable], problem.names[arc.other]
        self.others, self.relation, self.allows = (self.other,), arc.relation, arc.allows

    @property
    def dependents(self) -> list["NamedArc"]:
        return [self._problem.twins[each] for each in self._arc.dependents]

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __getattr__(self, attribute: str) -> NoReturn:
        raise AttributeError(f"there is no arc.{attribute}; {AN_ARC}")

    def __repr__(self) -> str:
        return repr(self._arc)
