"""Which rules an attempt breaks, and where.

A rule on the answer's own variables is simply evaluated. Rules that use helpers are broken if no
values of the helpers keep them all, and the one to blame is the first with which that becomes so.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from cspkit.model.constraints.different import AllDifferent
from cspkit.model.constraints.graphs import Connected, Loop, Regions, pieces
from cspkit.model.evaluate import evaluate, scope
from cspkit.model.expressions import Expression, Variable
from cspkit.model.model import freeze
from cspkit.model.problem import Constraint
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.grid import Cell, in_words
from cspkit.puzzles.pencil.rules import Rule, Rules
from cspkit.solving.solver import Solver


@dataclass(frozen=True)
class Fault:
    rule: str
    cells: Sequence[Cell]

    def __str__(self) -> str:
        return f"{self.rule}: {places_in_words(self.cells)}" if self.cells else self.rule


def places_in_words(cells: Sequence[Cell]) -> str:
    rows, columns = {r for r, _ in cells}, {c for _, c in cells}
    if len(cells) > 3 and len(cells) == len(rows) * len(columns):
        spans = []
        for word, each in ("row", rows), ("column", columns):
            low, high = min(each) + 1, max(each) + 1
            if high - low + 1 == len(each):
                spans.append(f"{word} {low}" if low == high else f"{word}s {low} to {high}")
        if len(spans) == 2:
            return ", ".join(spans)
    more = f"; and {len(cells) - 3} more" if len(cells) > 4 else ""
    return "; ".join(map(in_words, cells[: 3 if more else 4])) + more


def faults_in(model: Rules, attempt: Sequence[Values], finished: bool) -> list[Fault]:
    """Unless the attempt is `finished`, only rules whose cells are all decided are tried."""
    place_of: dict[Any, Any] = {x: place for each in model.answer for place, x in each.items()}
    given: dict[Any, int] = {}
    for unknowns, values in zip(model.answer, attempt, strict=True):
        given |= {unknowns[place]: value for place, value in values.items()}

    def cells_of(parts: Iterable[Expression]) -> list[Cell]:
        places = {place_of[x] for part in parts for x in scope(part) if x in place_of}
        return sorted({cell for place in places for cell in model.grid.cells_at(place)})

    def fault(rule: Constraint, parts: Iterable[Expression]) -> Fault:
        at = rule.at if isinstance(rule, Rule) else None
        return Fault(rule.label or rule.name, model.grid.cells_at(at) if at else cells_of(parts))

    faults = [
        Fault(f"a number is from {x.domain.low} to {x.domain.high}", cells_of([x]))
        for x, value in given.items()
        if value not in x.domain
    ]
    strays, open_rules = bool(faults), []
    for rule in model.constraints:
        if isinstance(rule, Rule) and rule.is_lemma:
            continue
        if not all(x in given for x in scope(rule.condition)):
            open_rules.append(rule)
        elif not evaluate(rule.condition, given.__getitem__):
            faults.append(fault(rule, _culprits(rule.condition, given)))
    if finished and open_rules and not strays:
        first = _first_to_fail(model, open_rules, given)
        if first is not None and first.label not in {each.rule for each in faults}:
            faults.append(fault(first, [first.condition]))
    return list({(each.rule, *each.cells): each for each in faults}.values())


def _first_to_fail(
    model: Rules, rules: list[Constraint], given: Mapping[Variable, int]
) -> Constraint | None:
    rules.sort(key=lambda rule: rule.label is not None)  # definitions are never to blame
    fixed = [Constraint(x == value, None, "", 0) for x, value in given.items()]

    def fails(last: int) -> bool:
        problem = replace(freeze(model), constraints=(*fixed, *rules[: last + 1]))
        return not Solver(problem, backend="native").solve()

    return rules[bisect_left(range(len(rules)), True, key=fails)] if fails(len(rules)) else None


def _culprits(rule: Expression, given: Mapping[Variable, int]) -> Sequence[Expression]:
    """Of a broken constraint's operands, those that a person should look at."""
    parts = rule.operands
    values = [evaluate(part, given.__getitem__) for part in parts]
    if isinstance(rule, AllDifferent):
        times = Counter(values)
        return [part for part, value in zip(parts, values, strict=True) if times[value] > 1]
    if isinstance(rule, Connected):
        piece = pieces(rule.size, [(u, v) for u, v in rule.edges if values[u] and values[v]])
        return _smallest(compress(zip(piece, parts, strict=True), values))
    if isinstance(rule, Loop):
        drawn = list(compress(zip(rule.edges, parts, strict=True), values))
        degree = Counter(node for edge, _ in drawn for node in edge)
        piece = pieces(rule.size, [edge for edge, _ in drawn])
        loose = [part for (u, v), part in drawn if degree[u] != 2 or degree[v] != 2]
        return loose or _smallest((piece[u], part) for (u, _), part in drawn)
    if isinstance(rule, Regions):
        first = len(rule.edges)
        piece = pieces(rule.size, compress(rule.edges, values))
        area, sizes = Counter(piece), zip(rule.sized, parts[first:], values[first:], strict=True)
        return [part for node, part, size in sizes if area[piece[node]] != size] or parts
    return [rule]


def _smallest(parts: Iterable[tuple[int, Expression]]) -> list[Expression]:
    by_piece = defaultdict(list)
    for piece, part in parts:
        by_piece[piece].append(part)
    return min(by_piece.values(), key=len, default=[])
