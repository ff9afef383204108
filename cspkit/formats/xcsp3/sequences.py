"""The XCSP3 constraints that are automata."""

from collections.abc import Iterator
from typing import Any

from cspkit.budget import paced
from cspkit.errors import InputError
from cspkit.formats.xcsp3.document import at
from cspkit.formats.xcsp3.parts import Parts
from cspkit.formats.xcsp3.terms import tuples
from cspkit.model.constraints.regular import Regular
from cspkit.model.constraints.tables import ANY
from cspkit.model.expressions import Expression, Variable


def _transitions(parts: Parts) -> list[tuple[str, Any, str]]:
    with at(part := parts.take("transitions")):
        moves = [
            (state, parts.terms.value(read), to) for state, read, to in paced(tuples(part.text, 3))
        ]
    if any(read is ANY for _, read, _ in moves):
        part.refuse("* in a transition")
    parts.spend(len(moves))
    return moves


def regular(parts: Parts) -> Iterator[Expression]:
    start, final = parts.take("start").text, parts.take("final").text.split()
    if len(start.split()) != 1 or "%" in "".join([start, *final]):
        raise InputError("<start> must name one state, and <final> a list of states")
    yield Regular(parts.expressions(), _transitions(parts), start, final)


def mdd(parts: Parts) -> Iterator[Expression]:
    """A decision diagram is an automaton that runs from its root to its terminal."""
    moves = _transitions(parts)
    left, entered = {state for state, _, _ in moves}, {state for _, _, state in moves}
    roots, terminals = left - entered, entered - left
    if len(roots) != 1 or len(terminals) != 1:
        raise InputError("an <mdd> needs exactly one root and one terminal")
    yield Regular(parts.expressions(), moves, roots.pop(), terminals)


def alphabet(parts: Parts, variables: list[Variable]) -> list[Any]:
    """Every value that one of the variables can take."""
    domains = dict.fromkeys(variable.domain for variable in variables)
    parts.spend(sum(domain.size for domain in domains))
    return list(dict.fromkeys(value for domain in domains for value in paced(domain.values)))


def precedence(parts: Parts) -> Iterator[Expression]:
    """The values first appear in their listed order. A state is how many of them have."""
    variables = parts.variables()
    letters = alphabet(parts, variables)
    if parts.has("values"):
        values, covered = parts.values("values"), parts.flag("covered")
    else:
        values, covered = sorted(letters, key=lambda value: (isinstance(value, str), value)), False
    rank = {value: place for place, value in enumerate(values)}
    states = range(len(values) + 1)
    parts.spend(len(states) * len(letters))
    moves = [
        (seen, letter, seen + (rank.get(letter) == seen))
        for seen in paced(states)
        for letter in letters
        if rank.get(letter, 0) <= seen
    ]
    yield Regular(variables, moves, 0, states[-1:] if covered else states)


def stretch(parts: Parts) -> Iterator[Expression]:
    """Each run of a value has a width in that value's interval. A state is the run so far."""
    terms, values = parts.expressions(), parts.values("values")
    widths = parts.items("widths", len(values))
    if not all(isinstance(width, range) for width in widths):
        raise InputError("write <widths> as intervals, such as 2..3")
    parts.spend(len(values) ** 2 * len(terms))
    moves: list[tuple[Any, Any, Any]] = []
    complete: list[Any] = ["start"]
    for value, allowed in paced(zip(values, widths, strict=True)):
        lengths = range(1, min(allowed.stop, len(terms) + 1))
        moves += [((value, length), value, (value, length + 1)) for length in lengths[:-1]]
        complete += [(value, length) for length in lengths if length in allowed]
    for state in paced(complete):
        moves += [(state, v, (v, 1)) for v in values if state == "start" or v != state[0]]
    yield Regular(terms, moves, "start", complete)
