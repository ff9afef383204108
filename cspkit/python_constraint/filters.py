"""What each of python-constraint's constraints rules out when a variable has taken a value.

The variables take their values in a fixed order and go by their places in it. So a constraint can
be made, beforehand, into the filters to run after each of them.
"""

from collections.abc import Hashable
from time import perf_counter
from typing import Any

import constraint as python_constraint

from cspkit.errors import LimitReached
from cspkit.model.expressions import Sum
from cspkit.python_constraint.arithmetic import ARITHMETIC, scope_of, terms_of

library: Any = python_constraint  # it is only partly typed

ENDLESS = float("inf")
CALL = 3  # the work of calling a function, where looking at a value is 1


class Board:
    """The values given so far, and those left to the other variables."""

    def __init__(self, names: list[Hashable], left: list[list[Any]], deadline: float) -> None:
        self.names, self.left, self.deadline = names, left, deadline
        self.timed = deadline != ENDLESS
        self.given: list[Any] = [None] * len(names)
        self.trail: list[Any] = []  # a place and the list that it had, and so on
        self.work = 0

    def check_clock(self) -> None:
        """Due before each call to the user's code, as nothing says how slow that is."""
        if self.timed and perf_counter() >= self.deadline:
            raise LimitReached

    def narrow(self, place: int, kept: list[Any]) -> bool:
        """Is any value left? Lists are replaced and never changed, so they keep their order."""
        self.work += len(self.left[place]) + 1
        if len(kept) < len(self.left[place]):
            self.trail.append(place)
            self.trail.append(self.left[place])
            self.left[place] = kept
        return len(kept) > 0

    def undo(self, mark: int) -> None:
        while len(self.trail) > mark:
            values = self.trail.pop()
            self.left[self.trail.pop()] = values


class Filter:
    def run(self, board: Board) -> bool:
        """False if a variable has no value left."""
        raise NotImplementedError


class Calling(Filter):
    """Call a function on each value of the last of its variables."""

    def __init__(self, function: Any, places: list[int], last: int) -> None:
        self.function, self.places, self.last = function, places, last

    def run(self, board: Board) -> bool:
        function, given, places, kept = self.function, board.given, self.places, []
        board.work += CALL * len(board.left[self.last])
        for value in board.left[self.last]:
            board.check_clock()
            given[self.last] = value
            if len(places) == 2:  # the commonest, and quickest with no list
                holds = function(given[places[0]], given[places[1]])
            else:
                holds = function(*[given[place] for place in places])
            if holds:
                kept.append(value)
        return board.narrow(self.last, kept)


class Comparing(Filter):
    """The variables after `places[at]` all equal it, or all differ from it."""

    def __init__(self, places: list[int], at: int, equal: bool) -> None:
        self.places, self.at, self.equal = places, at, equal

    def run(self, board: Board) -> bool:
        taken = board.given[self.places[self.at]]
        for at in range(self.at + 1, len(self.places)):
            place = self.places[at]
            values = board.left[place]
            if self.equal:
                values = [value for value in values if value == taken]
            elif taken in values:
                values = [value for value in values if value is not taken and value != taken]
            if not board.narrow(place, values):
                return False
        return True


class Totalling(Filter):
    """Keep the values of `terms[at]` from which the later terms can reach the bounds."""

    def __init__(self, terms: list[Any], at: int, adds: bool, low: Any, high: Any) -> None:
        self.terms, self.at, self.adds = terms, at, adds
        self.low, self.high = low, high  # on the total up to this term

    def run(self, board: Board) -> bool:
        total = 0 if self.adds else 1
        for at in range(self.at):
            place, weight = self.terms[at]
            total = total + weight * board.given[place] if self.adds else total * board.given[place]
        board.work += self.at
        place, weight = self.terms[self.at]
        kept = []
        for value in board.left[place]:
            reached = total + weight * value if self.adds else total * value
            if not (reached < self.low or reached > self.high):  # so NaN stays
                kept.append(value)
        return board.narrow(place, kept)


class Asking(Filter):
    """Show any other constraint the assignment up to `reached`, and let it hide values."""

    def __init__(
        self, constraint: Any, names: Any, places: list[int], reached: int, copies: "Copies"
    ) -> None:
        self.constraint, self.names, self.places, self.reached = constraint, names, places, reached
        self.copies = copies
        self.assigned: dict[Hashable, Any] = {}
        self.size = 0

    def run(self, board: Board) -> bool:
        assigned = self.assigned
        if len(assigned) != self.size:  # the constraint left a trial in it
            assigned.clear()
        for place in self.places:
            if place <= self.reached:
                assigned[board.names[place]] = board.given[place]
            else:
                self.copies.show(place, board.left[place])
        self.size = len(assigned)
        board.work += 1  # the engine would have to call it too, and at a greater cost
        board.check_clock()
        if not self.constraint(self.names, self.copies.by_name, assigned, True):
            return False
        for place in self.places:
            hidden = self.copies.hidden[place]
            if place > self.reached and hidden:
                kept = [value for value in board.left[place] if value not in hidden]
                if not board.narrow(place, kept):
                    return False
        return True


class Copies:
    """The domains as objects of the library's, which a constraint may change."""

    def __init__(self, domains: dict[Hashable, Any]) -> None:
        self.shown = list(domains.values())
        self.domains = [library.Domain(values) for values in self.shown]
        self.hidden = [domain._hidden for domain in self.domains]
        self.by_name = dict(zip(domains, self.domains, strict=True))

    def show(self, place: int, values: list[Any]) -> None:
        if self.shown[place] is not values or self.hidden[place]:
            self.domains[place][:] = self.shown[place] = values
            del self.hidden[place][:]


class Filters:
    """`after[n]` are those to run when `n` variables have values."""

    def __init__(self, board: Board, domains: dict[Hashable, Any]) -> None:
        self.board, self.domains = board, domains
        self.after: list[list[Filter]] = [[] for _ in range(len(board.names) + 1)]
        self.place = {name: place for place, name in enumerate(board.names)}
        self.copies: Copies | None = None

    def add(self, constraint: Any, names: Any) -> None:
        """Only the library's very classes are understood: a subclass may mean something else."""
        kind = type(constraint)
        if kind is library.FunctionConstraint and constraint._assigned:
            self._call(constraint._func, names)
        elif kind in ARITHMETIC:
            if not self._total(constraint, names):
                self._call_whole(constraint, names)
        elif kind is library.AllDifferentConstraint or kind is library.AllEqualConstraint:
            self._compare(constraint, names, kind is library.AllEqualConstraint)
        else:
            self._ask(constraint, names)

    def _call(self, function: Any, names: Any) -> None:
        places, last, before = [], -1, -1
        for name in names:
            place = self.place[name]
            places.append(place)
            if place > last:
                last, before = place, last
            elif before < place < last:
                before = place
        self.after[before + 1].append(Calling(function, places, last))

    def _call_whole(self, constraint: Any, names: Any) -> None:
        scope = scope_of(constraint, names)
        self._call(_on_values(constraint, names, scope, self.domains), scope)

    def _compare(self, constraint: Any, names: Any, equal: bool) -> None:
        places = sorted({self.place[name] for name in names})
        if len(places) < len(names):
            self._call_whole(constraint, names)
        for at in range(1 if equal else len(places) - 1):
            self.after[places[at] + 1].append(Comparing(places, at, equal))

    def _ask(self, constraint: Any, names: Any) -> None:
        for name in names:
            if _has_twins(self.domains[name]):  # hiding one would hide the other in its place
                self._call_whole(constraint, names)
                return
        places = sorted({self.place[name] for name in names})
        if self.copies is None:
            self.copies = Copies(self.domains)
        call = constraint.__call__  # a method is quicker to call than an object
        for place in places:
            self.after[place + 1].append(Asking(call, names, places, place, self.copies))

    def _total(self, constraint: Any, names: Any) -> bool:
        """Bound each partial sum or product. Is that all that the constraint says?"""
        combine, relation, attribute = ARITHMETIC[type(constraint)]
        adds, bound = combine is Sum, 0 if attribute is None else getattr(constraint, attribute)
        terms = [(self.place[name], weight) for weight, name in terms_of(constraint, names)]
        if attribute is None:
            terms.append((self.place[constraint.target_var], -1))
        terms.sort()
        exact, size, ends, before = type(bound) is int, abs(bound), [], -1
        for place, weight in terms:
            values = self.board.left[place]
            least = most = values[0]
            for value in values:
                exact = exact and type(value) is int
                least, most = min(least, value), max(most, value)
            if place == before or not (adds or (least > 0 and weight == 1)):
                return False
            exact = exact and type(weight) is int
            ends.append(
                (weight * most, weight * least) if weight < 0 else (weight * least, weight * most)
            )
            size, before = size + abs(weight) * max(most, -least), place
        if not (exact or adds):
            return False
        slack = 0 if exact else (1 + size) / 10**6  # more than any rounding of floats
        low, high = bound - slack, bound + slack
        for at in range(len(terms) - 1, -1, -1):
            self.after[terms[at - 1][0] + 1 if at else 0].append(
                Totalling(
                    terms,
                    at,
                    adds,
                    -ENDLESS if relation == "<=" else low,
                    ENDLESS if relation == ">=" else high,
                )
            )
            least, most = ends[at]
            low, high = (low - most, high - least) if adds else (-(-low // most), high // least)
        return exact


def _on_values(constraint: Any, names: Any, scope: list[Hashable], domains: Any) -> Any:
    return lambda *values: constraint(names, domains, dict(zip(scope, values, strict=True)), False)


def _has_twins(values: Any) -> bool:
    """Could two of the values be equal?"""
    try:
        return len(set(values)) < len(values)
    except TypeError:
        return True
