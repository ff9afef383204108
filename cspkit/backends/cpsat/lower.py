"""From a problem to a CP-SAT model: flatten it, make its numbers small, and write it out."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from ortools.sat.python.cp_model import CpModel

from cspkit.backends.cpsat.defaults import defaults_for
from cspkit.backends.cpsat.digits import Coding
from cspkit.backends.cpsat.rescale import Rescaler, SpreadOut
from cspkit.backends.cpsat.run import Row
from cspkit.backends.cpsat.write import GLOBALS, Writer, intervals
from cspkit.backends.flat.flatten import Flattener, Style
from cspkit.backends.flat.form import CostScale
from cspkit.budget import Budget, paced
from cspkit.errors import Unsupported
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from cspkit.model.problem import Problem


@dataclass(frozen=True)
class Lowered:
    """A model without an objective, and how its variables stand for those of the flat form."""

    model: CpModel
    codings: Mapping[int, Coding]  # of the large variables; any other stands for itself
    cost: int | None
    scale: CostScale
    defaults: Mapping[str, int | bool]  # parameters, for one worker that solves or optimises

    def parts(self, variables: Iterable[int]) -> list[int]:
        """CP-SAT's variables for these."""
        coded = self.codings
        return [part for v in variables for part in (coded[v].parts if v in coded else [v])]

    def encode(self, variable: int, value: int) -> list[int]:
        """The values of the variable's parts."""
        return self.codings[variable].encode(value) if variable in self.codings else [value]

    def decode(self, variables: Sequence[int], row: Row) -> Row:
        """The variables' values, from a row that starts with those of their parts."""
        if not self.codings:
            return row[: len(variables)]
        rest, codings = iter(row), map(self.codings.get, variables)
        return tuple(c.decode([*islice(rest, len(c.parts))]) if c else next(rest) for c in codings)


def lower(problem: Problem, budget: Budget) -> Lowered | None:
    """The model, or None if there is plainly no solution."""
    try:
        return _lower(problem, budget, GLOBALS.keys())
    except SpreadOut:  # tasks too far apart for CP-SAT's intervals are compared pair by pair
        return _lower(problem, budget, GLOBALS.keys() - {NoOverlap, NoOverlap2D, Cumulative})


def _lower(problem: Problem, budget: Budget, whole: Collection[type]) -> Lowered | None:
    flattener = Flattener(problem, budget, Style(whole=whole, sparse=True, clausal=True))
    flat, builder = flattener.run(), flattener.builder
    if flat.contradiction:
        return None
    defaults = defaults_for(flat)
    rescaler, writer = Rescaler(builder), Writer(builder, budget)
    for number, primitive in enumerate(paced(flat.primitives)):  # both add more on the way
        builder.origin = origin = flat.origins[number]
        try:
            if not rescaler.restate(primitive):
                writer.write(primitive)
        except Unsupported as reason:
            culprit = problem.constraints[origin] if origin >= 0 else "the objective"
            raise Unsupported(f"cannot take {culprit}: {reason}") from None
        if flat.contradiction:
            return None
    add_variable = writer.model.proto.variables.add
    for variable, values in enumerate(paced(flat.domains)):
        add_variable().domain.extend([0, 0] if variable in rescaler.codings else intervals(values))
    if fault := writer.model.validate():
        raise Unsupported(f"cannot take this model: {fault.splitlines()[0]}")
    return Lowered(writer.model, rescaler.codings, flat.cost, flat.scale, defaults)
