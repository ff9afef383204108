"""Writing primitives as CP-SAT's constraints.

The two number their variables and literals alike, so this fills in CP-SAT's protocol buffer
directly. Every helper follows from the model's variables, and so multiplies no solution.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpModel, Domain

from cspkit.backends.cpsat.digits import MAX_VALUE, reach
from cspkit.backends.flat import form
from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.tabulate import as_tuples, combinations
from cspkit.backends.flat.terms import Affine
from cspkit.budget import Budget, keep_time, paced
from cspkit.errors import Unsupported
from cspkit.model.constraints.graphs import Loop, Path
from cspkit.model.constraints.ordering import Circuit, Inverse
from cspkit.model.constraints.regular import Regular
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D

MAX_TABULATED = 2**22  # CP-SAT cannot call Python, so a predicate is tried on every combination
LOWEST = -(2**63)

Arc = tuple[int, int, int]  # its tail, its head and its literal


def intervals(values: form.Values) -> list[int]:
    """CP-SAT's form of a domain: the first and last value of each run."""
    if isinstance(values, range):
        return [values[0], values[-1]]
    return list(Domain.from_values([*values]).flattened_intervals())


def _complement(ends: Sequence[int]) -> list[int]:
    return list(Domain.from_flat_intervals([*ends]).complement().flattened_intervals())


def _set(expression: Any, variable: int, coefficient: int = 1, offset: int = 0) -> None:
    expression.vars.append(variable)
    expression.coeffs.append(coefficient)
    expression.offset = offset


def _set_all(expressions: Any, variables: Iterable[int], coefficient: int = 1) -> None:
    for variable in paced(variables):
        _set(expressions.add(), variable, coefficient)


class Writer:
    """Where CP-SAT's meaning is wider than ours, the builder supplies the missing conditions."""

    def __init__(self, builder: Builder, budget: Budget) -> None:
        self.builder, self.budget, self.model = builder, budget, CpModel()
        self.constraints: Any = self.model.proto.constraints
        self.add = self.constraints.add

    def write(self, primitive: form.Primitive) -> None:
        if isinstance(primitive, form.Global) and type(primitive.node) in GLOBALS:
            GLOBALS[type(primitive.node)](self, primitive.node, primitive.variables)
        elif type(primitive) in PRIMITIVES:
            PRIMITIVES[type(primitive)](self, primitive)
        else:
            unknown = primitive.node if isinstance(primitive, form.Global) else primitive
            raise Unsupported(f"it has no translation of {type(unknown).__name__}")

    def linear(self, linear: form.Linear) -> None:
        variables, coefficients, relation, constant, literal = linear
        ends = [LOWEST if relation == "<=" else constant, constant]
        ends = _complement(ends) if relation == "!=" else ends
        self.within(variables, coefficients, ends, literal)

    def member(self, member: form.Member) -> None:
        self.within([member.variable], [1], intervals(member.values), member.literal)

    def clause(self, clause: form.Clause) -> None:
        self.add().bool_or.literals.extend(clause.literals)

    def times(self, times: form.Times) -> None:
        product = self.add().int_prod
        _set(product.target, times.result)
        _set_all(product.exprs, (times.left, times.right))

    def magnitude(self, magnitude: form.Magnitude) -> None:
        greatest = self.add().lin_max
        _set(greatest.target, magnitude.result)
        _set(greatest.exprs.add(), magnitude.operand)
        _set(greatest.exprs.add(), magnitude.operand, -1)

    def greatest(self, greatest: form.Greatest) -> None:
        proto = self.add().lin_max
        _set(proto.target, greatest.result, greatest.sign)
        _set_all(proto.exprs, greatest.variables, greatest.sign)

    def lookup(self, lookup: form.Lookup) -> None:
        choices = self.element(lookup.position, lookup.result)
        for constant in paced(lookup.values):
            choices.add().offset = constant

    def select(self, select: form.Select) -> None:
        _set_all(self.element(select.position, select.result), select.variables)

    def distinct(self, distinct: form.Distinct) -> None:
        expressions = self.add().all_diff.exprs
        for variable, offset in paced(zip(distinct.variables, distinct.offsets, strict=True)):
            _set(expressions.add(), variable, 1, offset)

    def within(
        self,
        variables: Sequence[int],
        coefficients: Sequence[int],
        ends: Sequence[int],
        literal: int | None,
    ) -> None:
        """Both directions of a reified relation: with one only, its literal would be free."""
        for truth in (None,) if literal is None else (literal, ~literal):
            constraint = self.add()
            if truth is not None:
                constraint.enforcement_literal.append(truth)
            linear = constraint.linear
            linear.vars.extend(variables)
            linear.coeffs.extend(coefficients)
            linear.domain.extend(ends if truth == literal else _complement(ends))

    def element(self, position: int, result: int) -> Any:
        element = self.add().element
        _set(element.linear_index, position)
        _set(element.linear_target, result)
        return element.exprs

    def equals(self, variable: int, value: int) -> int:
        return self.builder.member(variable, range(value, value + 1))

    def test(self, test: form.Test) -> None:
        count = combinations(test.variables, self.builder.domains)
        if count > MAX_TABULATED:
            raise Unsupported(
                f"it would have to be called on {count:,} combinations of values, and the limit "
                f"is {MAX_TABULATED:,}; write it with expressions, or use the native backend"
            )
        self.builder.post(as_tuples(test, self.builder.domains, self.budget))

    def table(self, table: form.Tuples) -> None:
        builder, variables, rows = self.builder, list(table.variables), table.rows
        if table.row is not None:
            variables.append(table.row)
            rows = np.column_stack([rows, np.arange(len(rows))])
        low, high = np.array([(builder.domains[v][0], builder.domains[v][-1]) for v in variables]).T
        wild = rows == form.WILD
        possible = (wild | ((low <= rows) & (rows <= high))).all(axis=1)
        rows = rows[possible]
        if not len(rows):
            builder.settle(not table.allowed, enforce=True)
        elif wild[possible].any():  # CP-SAT's tables have no wildcard
            matches = []
            for row in rows.tolist():
                keep_time()
                entries = zip(variables, row, strict=True)
                matches.append(
                    builder.all_of(self.equals(v, x) for v, x in entries if x != form.WILD)
                )
            builder.require([builder.any_of(matches)] if table.allowed else [~m for m in matches])
        else:
            proto = self.add().table
            _set_all(proto.exprs, variables)
            proto.negated = not table.allowed
            for start in range(0, len(rows), 2**15):
                keep_time()
                proto.values.extend(rows[start : start + 2**15].ravel().tolist())

    def regular(self, node: Regular, variables: Sequence[int]) -> None:
        largest = max(reach(self.builder.domains[variable]) for variable in variables)
        moves = [move for move in node.transitions if abs(move[1]) <= largest]
        deterministic = len({(at, read) for at, read, _ in moves}) == len(moves)
        if not (deterministic and moves and node.accepting and largest <= MAX_VALUE):
            self.unroll(node, variables)
            return
        states = [node.start, *node.accepting, *(s for at, _, to in moves for s in (at, to))]
        number = {state: place for place, state in enumerate(dict.fromkeys(states))}
        automaton = self.add().automaton
        _set_all(automaton.exprs, variables)
        automaton.starting_state = number[node.start]
        automaton.final_states.extend([number[state] for state in node.accepting])
        automaton.transition_tail.extend([number[at] for at, _, _ in moves])
        automaton.transition_label.extend([read for _, read, _ in moves])
        automaton.transition_head.extend([number[to] for _, _, to in moves])

    def unroll(self, node: Regular, variables: Sequence[int]) -> None:
        """CP-SAT's automata are deterministic, on small letters. Others get a literal a state."""
        builder = self.builder
        reached = {node.start: builder.true}
        for variable in variables:
            ways: dict[Any, list[int]] = {}
            for at, read, to in paced(node.transitions):
                if at in reached:
                    way = builder.all_of([reached[at], self.equals(variable, read)])
                    ways.setdefault(to, []).append(way)
            reached = {state: builder.any_of(options) for state, options in ways.items()}
        builder.any_of([reached[s] for s in node.accepting if s in reached], enforce=True)

    def circuit(self, tour: Circuit, successors: Sequence[int]) -> None:
        """CP-SAT leaves out a node that loops on itself, and lets them all do so."""
        builder, nodes, optional = self.builder, range(len(successors)), tour.optional
        for node, successor in enumerate(paced(successors)):
            builder.member(successor, nodes, enforce=True)
            if not optional and len(nodes) > 1:
                builder.exclude(successor, range(node, node + 1))
        if optional:
            builder.any_of([~self.equals(s, node) for node, s in enumerate(successors)], True)
        if builder.flat.contradiction:
            return
        circuit = self.add().circuit
        for node, successor in enumerate(paced(successors)):
            heads = [head for head in builder.domains[successor] if head in nodes]
            circuit.tails.extend([node] * len(heads))
            circuit.heads.extend(heads)
            circuit.literals.extend([self.equals(successor, head) for head in heads])

    def loop(self, loop: Loop, variables: Sequence[int]) -> None:
        """The first edge of the loop runs forwards, so that it is not found in both directions."""
        builder, arcs = self.builder, self.arcs(loop, variables)
        earlier = builder.false
        for (_, _, forwards), (_, _, backwards) in paced(zip(arcs[::2], arcs[1::2], strict=True)):
            builder.any_of([~backwards, earlier], enforce=True)
            earlier = builder.any_of([earlier, forwards])
        builder.require([earlier])
        self.tour(arcs, range(loop.size))

    def path(self, path: Path, variables: Sequence[int]) -> None:
        """A path is a circuit that returns from its end by an arc of its own."""
        if path.start == path.end:
            return self.builder.require([self.equals(variable, 0) for variable in variables])
        arcs = [*self.arcs(path, variables), (path.end, path.start, self.builder.true)]
        return self.tour(arcs, set(range(path.size)) - {path.start, path.end})

    def arcs(self, graph: Loop | Path, variables: Sequence[int]) -> list[Arc]:
        """Two arcs for each edge that may be true, of which a true edge takes one."""
        builder, arcs = self.builder, []
        for (u, v), chosen in paced(zip(graph.edges, variables, strict=True)):
            if builder.domains[chosen][-1]:
                forwards, backwards = builder.new(range(2)), builder.new(range(2))
                self.within([forwards, backwards, chosen], [1, 1, -1], [0, 0], None)
                arcs += [(u, v, forwards), (v, u, backwards)]
        return arcs

    def tour(self, arcs: list[Arc], optional: Iterable[int]) -> None:
        skips = [(node, node, self.builder.new(range(2))) for node in optional]
        if not self.builder.flat.contradiction:
            circuit = self.add().circuit
            tails, heads, literals = zip(*arcs, *skips, strict=True)
            circuit.tails.extend(tails)
            circuit.heads.extend(heads)
            circuit.literals.extend(literals)

    def inverse(self, node: Inverse, variables: Sequence[int]) -> None:
        """Pair by pair. In 9.15, presolve can call CP-SAT's own `inverse` impossible wrongly."""
        size, domains = node.length, self.builder.domains
        sources: list[list[int]] = [[] for _ in range(size)]
        for i, forward in enumerate(variables[:size]):
            self.within([forward], [1], [0, size - 1], None)
            for j in paced([j for j in range(size) if j in domains[forward]]):
                self.within([variables[size + j]], [1], [i, i], self.equals(forward, j))
                sources[j].append(i)
        for backward, able in zip(variables[size:], sources, strict=True):
            self.builder.require([self.builder.member(backward, tuple(able))])

    def task(self, start: int, duration: int) -> int:
        """Add an interval, and return its number."""
        builder = self.builder
        builder.relate(Affine.of(duration), ">=", enforce=True)
        interval, lasts = self.add().interval, builder.domains[duration]
        _set(interval.start, start)
        if lasts[0] == lasts[-1]:
            interval.size.offset = lasts[0]
            _set(interval.end, start, 1, lasts[0])
        else:
            _set(interval.size, duration)
            _set(interval.end, builder.variable(Affine.total(map(Affine.of, (start, duration)))))
        return len(self.constraints) - 1

    def no_overlap(self, node: NoOverlap, variables: Sequence[int]) -> None:
        tasks = [self.task(*task) for task in paced(node.tasks(variables))]
        self.add().no_overlap.intervals.extend(tasks)

    def boxes(self, node: NoOverlap2D, variables: Sequence[int]) -> None:
        boxes = node.boxes(variables)
        across = [self.task(x, width) for x, _, width, _ in paced(boxes)]
        up = [self.task(y, height) for _, y, _, height in paced(boxes)]
        apart = self.add().no_overlap_2d
        apart.x_intervals.extend(across)
        apart.y_intervals.extend(up)

    def cumulative(self, node: Cumulative, variables: Sequence[int]) -> None:
        tasks, capacity = node.tasks(variables), variables[-1]
        demands = [demand for _, _, demand in tasks]
        for amount in (*demands, capacity):
            self.builder.relate(Affine.of(amount), ">=", enforce=True)
        numbers = [self.task(start, duration) for start, duration, _ in paced(tasks)]
        cumulative = self.add().cumulative
        cumulative.intervals.extend(numbers)
        _set_all(cumulative.demands, demands)
        _set(cumulative.capacity, capacity)


PRIMITIVES: dict[type, Callable[[Writer, Any], None]] = {
    form.Linear: Writer.linear,
    form.Member: Writer.member,
    form.Clause: Writer.clause,
    form.Times: Writer.times,
    form.Magnitude: Writer.magnitude,
    form.Greatest: Writer.greatest,
    form.Lookup: Writer.lookup,
    form.Select: Writer.select,
    form.Distinct: Writer.distinct,
    form.Tuples: Writer.table,
    form.Test: Writer.test,
}

# The constraints that CP-SAT takes whole.
GLOBALS: dict[type, Callable[[Writer, Any, Sequence[int]], None]] = {
    Regular: Writer.regular,
    Circuit: Writer.circuit,
    Loop: Writer.loop,
    Path: Writer.path,
    Inverse: Writer.inverse,
    NoOverlap: Writer.no_overlap,
    NoOverlap2D: Writer.boxes,
    Cumulative: Writer.cumulative,
}
