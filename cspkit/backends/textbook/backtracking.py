"""Depth-first search over assignments (Russell and Norvig, "Backtracking Search for CSPs").

Invariant: the assignment breaks no relation. The functions are recursive, as in the book, but
write `yield deeper(...)` for a call, so that `run` can keep the stack and depth is no limit.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cspkit.backends.textbook.consistency import Infer
from cspkit.backends.textbook.events import Assign, Backtrack, Event, Select, Solved
from cspkit.backends.textbook.heuristics import Orderer, Selector
from cspkit.backends.textbook.state import State
from cspkit.model.expressions import Variable

Search = Generator[Any, Any, Any]  # yields events, and searches for `run` to call


@dataclass(frozen=True)
class Strategy:
    select: Selector
    order: Orderer
    infer: Infer


def report_solution(state: State) -> Search:
    yield Solved({x: state.assignment[x] for x in state.network.variables})


def backtrack(
    state: State,
    strategy: Strategy,
    variables: Sequence[Variable],
    then: Callable[[State], Search] = report_solution,
) -> Search:
    """Assign the variables in every consistent way, and `then` go on from each."""
    if len(state.assignment) >= len(variables) and not state.unassigned(variables):
        yield then(state)
        return
    choice = choose(state, strategy, variables)
    yield choice
    x = choice.variable
    for value in choice.values:
        with state.trying(x, value):
            yield Assign(x, value, choice.depth)
            if (yield from strategy.infer(state, x)):
                yield backtrack(state, strategy, variables, then)
            else:
                state.stats.failures += 1
    yield Backtrack(x, choice.depth, next(reversed(state.assignment), None))


def choose(state: State, strategy: Strategy, variables: Sequence[Variable]) -> Select:
    x, reason = strategy.select(state, variables)
    values, ruled_out = strategy.order(state, x)
    return Select(x, tuple(values), len(state.assignment), reason, tuple(ruled_out))


def run(search: Search) -> Iterator[Event]:
    """The events of a search. A search that it yields is run in turn, and its result sent back."""
    stack, result = [search], None
    while stack:
        try:
            step, result = stack[-1].send(result), None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
        else:
            if isinstance(step, Event):
                yield step
            else:
                stack.append(step)
