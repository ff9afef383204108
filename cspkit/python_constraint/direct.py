"""Forward checking on the user's own values, for as long as that beats building a model.

A model takes about a millisecond to build, and each of its solutions some microseconds to hand
over. A problem that is small, or in which solutions are plentiful, is done in less. So every
problem starts here, in the library's order of variables and values, with an allowance of work that
each solution adds to. The engine takes over those that use it up, or plainly will.
"""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from cspkit.budget import keep_time
from cspkit.python_constraint.filters import Board, Filter, Filters

# The allowance is roughly what the engine would cost, in looks at a value.
AT_FIRST, PER_MENTION, PER_VALUE, PER_SOLUTION = 60_000, 3_000, 12, 200
SAMPLE = 16  # a listing is judged by its pace once it has used this part of the allowance
STRETCH = 200_000  # the work between two pauses

SEARCHING, FINISHED, GIVEN_UP = 0, 1, 2


def in_the_library_s_order(domains: dict[Any, Any], vconstraints: dict[Any, Any]) -> list[Hashable]:
    """`getSolutionsOrderedList()` makes its tuples in the order of a solution's keys."""
    ranked = [
        (-len(vconstraints[name]), len(domains[name]), at, name) for at, name in enumerate(domains)
    ]
    ranked.sort()
    return [each[3] for each in ranked]


def without_repeats(values: Any) -> list[Any]:
    """Values such as 1, 1.0 and True are equal, but are not repeats: a function can tell."""
    try:
        if len(set(values)) < len(values):
            return list({(type(value), value, repr(value)): value for value in values}.values())
    except TypeError:  # not hashable
        pass
    return list(values)


class DirectSearch:
    """An exception makes it give up: the engine can tell whether the values matter."""

    def __init__(
        self, domains: Any, constraints: Any, vconstraints: Any, every: bool, deadline: float
    ) -> None:
        names = in_the_library_s_order(domains, vconstraints)
        self.domains = {
            name: without_repeats(domains[name]) if every else list(domains[name]) for name in names
        }
        self.board = Board(names, list(self.domains.values()), deadline)
        self.assigned: dict[Hashable, Any] = {}
        self.untried = [0] * len(names)  # for each variable, how many of its values
        self.marks = [0] * len(names)  # and where the trail stood before the first
        self.depth = self.nodes = self.failures = self.solutions = 0
        self.allowance, self.pause, self.state = AT_FIRST, STRETCH, SEARCHING
        filters = Filters(self.board, self.domains)
        self.after = filters.after
        try:
            for constraint, scope in constraints:
                filters.add(constraint, scope)
                for name in scope:
                    self.allowance += PER_MENTION + PER_VALUE * len(domains[name])
            if not self._enter(0):
                self.state = FINISHED
        except Exception:
            self.state = GIVEN_UP

    def run(self, found: list[Any], most: int) -> bool:
        """Search until `found` holds `most` solutions, or all. False if it has given up."""
        while self.state == SEARCHING and len(found) != most:
            self.board.check_clock()
            if self.board.work >= self.pause:
                keep_time()  # plain Python, in which Ctrl-C is heard and other threads get a turn
                self.pause = self.board.work + STRETCH
            try:
                self._search(found, most)
            except Exception:
                self.state = GIVEN_UP
        if self.state == GIVEN_UP:
            self.board.check_clock()  # which may be what raised
        return self.state != GIVEN_UP

    def not_given(self, solutions: Iterator[Any]) -> Iterator[Any]:
        """Those of all the solutions that this search had not reached when it gave up."""
        if not self.solutions:
            return solutions
        path = []
        for depth in range(self.depth + 1):
            name = self.board.names[depth]
            places = {_key(value): at for at, value in enumerate(self.domains[name])}
            path.append((name, places, places[_key(self.board.given[depth])]))
        return filter(partial(_is_ahead, path), solutions)

    def _search(self, found: list[Any], most: int) -> None:
        board, last = self.board, len(self.untried) - 1
        while self.state == SEARCHING and len(found) != most and board.work < self.pause:
            depth = self.depth
            untried = self.untried[depth] - 1
            if untried < 0:
                self.depth -= 1
                if depth == 0:
                    self.state = FINISHED
                continue
            self.untried[depth] = untried
            self.nodes += 1
            board.work += 2
            board.undo(self.marks[depth])
            self.assigned[board.names[depth]] = board.given[depth] = board.left[depth][untried]
            if not self._enter(depth + 1):
                self.failures += 1
                if board.work > self.allowance or (most < 0 and self._is_hopeless()):
                    self.state = GIVEN_UP
            elif depth == last:
                found.append(self.assigned.copy())
                self.solutions += 1
                self.allowance += PER_SOLUTION

    def _is_hopeless(self) -> bool:
        """Would listing the rest, at the rate so far, take twice the allowance?"""
        earned = PER_SOLUTION * self.solutions
        if self.board.work - earned < (self.allowance - earned) // SAMPLE:
            return False
        done, share = 0.0, 1.0
        for depth in range(self.depth + 1):
            size = len(self.board.left[depth])
            share /= size
            done += share * (size - 1 - self.untried[depth])
        return bool(self.board.work - earned > 2 * (done + share) * (self.allowance - earned))

    def _enter(self, depth: int) -> bool:
        """Filter what `depth` values rule out, and go on to the next variable if there is one."""
        each: Filter
        for each in self.after[depth]:
            if not each.run(self.board):
                return False
        if depth < len(self.untried):
            self.untried[depth] = len(self.board.left[depth])
            self.marks[depth] = len(self.board.trail)
            self.depth = depth
        return True


def _key(value: Any) -> Any:
    """The engine hands back the user's own objects, but for integers."""
    return value if type(value) is int else (id(value),)


def _is_ahead(path: list[Any], solution: dict[Hashable, Any]) -> bool:
    for name, places, reached in path:
        place = places[_key(solution[name])]
        if place != reached:
            return bool(place < reached)
    return True
