"""Values that are not numbers, in flat form: comparing them, listing them, testing them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from cspkit.backends.flat.arithmetic import look_up
from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.form import WILD, Lookup, Tuples
from cspkit.backends.flat.terms import Affine, Symbol, Term
from cspkit.backends.flat.values import compact, hull, is_sparse
from cspkit.errors import Unsupported
from cspkit.model.constraints.tables import ANY, NegativeTable, Table
from cspkit.model.domains import LARGEST, Codes, Domain
from cspkit.model.expressions import Expression, Variable

MAX_MIXED = 10**6  # the most integers that may be compared with values of another kind
NO_MATCH = LARGEST + 1  # in a row of `Tuples`, a value that no variable has


def comparable(
    builder: Builder, terms: Sequence[Term]
) -> tuple[list[Affine], Sequence[Any] | None]:
    """Integers that are equal just where the terms are; and, for symbols, what they stand for."""
    numbers = [term for term in terms if isinstance(term, Affine)]
    if len(numbers) == len(terms):
        return numbers, None
    symbols = [as_symbol(builder, term) for term in terms]
    lists = {id(symbol.values): symbol.values for symbol in symbols}
    union: dict[Any, int] = {}
    recoded = {
        key: [union.setdefault(value, len(union)) for value in values] if len(lists) > 1 else None
        for key, values in lists.items()
    }
    if len(lists) == 1:
        return [symbol.position for symbol in symbols], symbols[0].values
    codes = [look_up(builder, recoded[id(s.values)] or [0], s.position) for s in symbols]
    return codes, tuple(union)


def as_symbol(builder: Builder, term: Term) -> Symbol:
    """A number, too, as a position in a list of its values."""
    if isinstance(term, Symbol):
        return term
    whole, scale = term.whole(), term.denominator()
    values = builder.values(whole)
    if is_sparse(values):
        number, places = builder.variable(whole), range(len(values))
        key = ("position", number, values)
        position = Affine.of(builder.define(key, places, lambda at: Lookup(values, at, number)))
    elif values[-1] - values[0] < MAX_MIXED:
        values, position = hull(values), whole.plus(-values[0])
    else:
        raise Unsupported(f"it compares over {MAX_MIXED:,} numbers with values of another kind")
    return Symbol(position, values if scale == 1 else [Fraction(v, scale) for v in values])


def membership(builder: Builder, term: Term, allowed: Domain, enforce: bool) -> int:
    if isinstance(term, Symbol):
        places = [place for place, value in enumerate(term.values) if value in allowed]
        return builder.member(builder.variable(term.position), compact(places), enforce)
    variable, scale = builder.variable(term.whole()), term.denominator()
    values, domain = allowed.values, builder.domains[variable]
    if isinstance(values, range) and scale == 1:
        values = values if values.step > 0 else values[::-1]
        if values.step == 1:
            return builder.member(variable, values, enforce)
        skipped = max(0, -((values.start - domain[0]) // values.step))
        values = values[skipped : max(0, (domain[-1] - values.start) // values.step + 1)]
    if values[MAX_MIXED:]:
        raise Unsupported(f"it lists over {MAX_MIXED:,} values with gaps; use % instead")
    codes = {_as_integer(value, scale) for value in values} - {NO_MATCH}
    return builder.member(variable, compact(sorted(codes)), enforce)


def _as_integer(value: Any, scale: int = 1) -> int:
    """The integer that equals value * scale, if there is one that a variable could take."""
    try:
        scaled: Any = value * scale if isinstance(value, int) else Fraction(value + 0) * scale
    except (TypeError, ValueError, OverflowError):
        return NO_MATCH
    return int(scaled) if scaled.denominator == 1 and abs(scaled) <= LARGEST else NO_MATCH


def post_table(
    builder: Builder, table: Table, terms: Sequence[Term], coded: dict[Any, Any]
) -> None:
    """`coded` keeps the rows already put into codes, for the tables that share them."""
    variables: list[int] = []
    if not isinstance(table.rows.palette, range) and ANY in table.rows.palette:
        terms = [*map(_by_position, table.operands[: table.width], terms), *terms[table.width :]]
    for term in terms:
        variable = builder.variable(term.position if isinstance(term, Symbol) else term.whole())
        variables.append(builder.copy(variable) if variable in variables else variable)
    columns = terms[: table.width]
    key = (
        table.rows,
        *(id(t.values) if isinstance(t, Symbol) else -t.denominator() for t in columns),
    )
    if key not in coded:
        coded[key] = _coded_rows(table, columns), columns  # the columns keep those ids alive
    rows, allowed = coded[key][0], not isinstance(table, NegativeTable)
    row = variables.pop() if table.indexed else None
    if row is not None:
        builder.member(row, range(len(rows)), enforce=True)
    if not len(rows) or (not variables and row is None):
        builder.settle(bool(len(rows)) == allowed, enforce=True)
    elif variables:
        builder.post(Tuples(variables, rows, allowed, row))


def _by_position(operand: Expression, term: Term) -> Term:
    """A wildcard should stand for a sparse variable's own values, and not for their gaps too."""
    if isinstance(operand, Variable) and not operand.domain.direct and operand.domain.size < 2**16:
        return Symbol(Affine.of(operand.id), operand.domain.values)
    return term


def _coded_rows(table: Table, columns: Sequence[Term]) -> Codes:
    if isinstance(table.rows.palette, range) and table.rows.palette.start == 0:
        if all(isinstance(term, Affine) and term.denominator() == 1 for term in columns):
            return table.rows.matrix  # already in codes: backends can keep what they make of it
    rows = np.empty_like(table.rows.matrix)
    for column, term in enumerate(columns):
        if isinstance(term, Symbol):
            places = {value: place for place, value in enumerate(term.values)}
            codes = [places.get(value, NO_MATCH) for value in table.rows.palette]
        else:
            scale = term.denominator()
            codes = [_as_integer(value, scale) for value in table.rows.palette]
        coded = [WILD if v is ANY else c for v, c in zip(table.rows.palette, codes, strict=True)]
        rows[:, column] = np.array(coded, dtype=np.int64)[table.rows.matrix[:, column]]
    return rows
