"""What each FlatZinc predicate means: its standard ones, and those that `library/` declares.

A signature has a word for each argument. `int`, `bool` and `set` may be variables, and in capitals
are constants; a final `s` makes an array. In a function's signature, `=` marks its result.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from cspkit.formats.flatzinc import arithmetic, globals, sets
from cspkit.formats.flatzinc.arithmetic import sides, terms, total
from cspkit.formats.flatzinc.syntax import FLOATS, Integers, Malformed
from cspkit.model.bounds import bounds
from cspkit.model.constraints.counting import Count, NValues
from cspkit.model.constraints.different import AllDifferent, AllDifferentExcept, AllEqual
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap
from cspkit.model.expressions import And, Constant, Expression, Maximum, Minimum, Or

WIDE = 100_000  # a range in which `isin` cannot list the gaps


class Predicate(NamedTuple):
    """`build` gives a condition or, if there is a `result`, that argument's value from the others.

    A value may come in a tuple, before the conditions under which it is defined.
    """

    sorts: tuple[str, ...]
    build: Callable[..., Any]
    result: int | None = None


def _clause(positive: Sequence[Expression], negative: Sequence[Expression]) -> Expression:
    return Or(*positive, *map(operator.invert, negative))


def _within(x: Expression, members: Integers | sets.Members) -> Expression:
    if isinstance(members, range):
        return x.isin(members)
    if not isinstance(members, frozenset):
        return sets.contains(x, members)
    low, high = bounds(x)
    return Or(*(x == value for value in sorted(members))) if high - low > WIDE else x.isin(members)


def _extreme(kind: Callable[..., Expression], xs: Sequence[Expression]) -> Any:
    return kind(xs) if xs else (Constant(0), sets.FALSE)


def _linear(relation: Callable[..., Expression]) -> Callable[..., Expression]:
    return lambda *arguments: relation(*sides(*arguments))


_RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "le", "lt", "ge", "gt")}

# fmt: off
_MEANINGS: dict[str, Callable[..., Any]] = {
    **{f"{sort}_{name} {sort} {sort}": relation
       for sort in ("int", "bool") for name, relation in _RELATIONS.items()},
    **{f"int_lin_{name} INTs ints INT": _linear(each) for name, each in _RELATIONS.items()},
    "int_abs int =int": abs,
    "int_plus int int =int": operator.add,
    "int_minus int int =int": operator.sub,
    "int_negate int =int": operator.neg,
    "int_times int int =int": operator.mul,
    "int_div int int =int": arithmetic.quotient,
    "int_mod int int =int": arithmetic.remainder,
    "int_pow int int =int": arithmetic.power,
    "int_pow_fixed int int =int": arithmetic.power,
    "int_max int int =int": Maximum,
    "int_min int int =int": Minimum,
    "array_int_maximum =int ints": partial(_extreme, Maximum),
    "array_int_minimum =int ints": partial(_extreme, Minimum),
    "array_int_element int ints =int": arithmetic.element,
    "array_var_int_element int ints =int": arithmetic.element,

    "bool2int bool =int": lambda condition: condition,
    "bool_not bool =bool": operator.invert,
    "bool_and bool bool =bool": And,
    "bool_or bool bool =bool": Or,
    "bool_xor bool bool =bool": operator.ne,
    "bool_xor bool bool": operator.ne,
    "bool_clause bools bools": _clause,
    "bool_lin_eq INTs bools =int": lambda weights, xs: total(terms(weights, xs)),
    "bool_lin_le INTs bools int": lambda weights, xs, most: total(terms(weights, xs)) <= most,
    "array_bool_and bools =bool": lambda xs: And(*xs),
    "array_bool_or bools =bool": lambda xs: Or(*xs),
    "array_bool_xor bools": lambda xs: total(xs) % 2 == 1,
    "array_bool_element int bools =bool": arithmetic.element,
    "array_var_bool_element int bools =bool": arithmetic.element,

    "set_in int anyset": _within,
    "set_card set =int": sets.size,
    "set_eq set set": sets.everywhere(operator.eq),
    "set_ne set set": lambda a, b: Or(*(x != y for x, y in sets.aligned(a, b))),
    "set_subset set set": sets.everywhere(operator.le),
    "set_superset set set": sets.everywhere(operator.ge),
    "set_le set set": partial(sets.precedes, or_equals=True),
    "set_lt set set": partial(sets.precedes, or_equals=False),
    "set_union set set set": sets.everywhere(lambda a, b, c: c == Or(a, b)),
    "set_intersect set set set": sets.everywhere(lambda a, b, c: c == And(a, b)),
    "set_diff set set set": sets.everywhere(lambda a, b, c: c == And(a, ~b)),
    "set_symdiff set set set": sets.everywhere(lambda a, b, c: c == (a != b)),
    "array_set_element int sets set": sets.chosen,
    "array_var_set_element int sets set": sets.chosen,

    "all_different_int ints": AllDifferent,
    "fzn_all_different_int ints": AllDifferent,
    "fzn_alldifferent_except ints SET":
        lambda xs, exempt: AllDifferentExcept(xs, list(sets.in_order(exempt))),
    "fzn_all_equal_int ints": AllEqual,
    "fzn_count_eq ints int =int": Count,
    "fzn_nvalue =int ints": NValues,
    "fzn_global_cardinality ints INTs ints": globals.cardinality,
    "fzn_global_cardinality_closed ints INTs ints": partial(globals.cardinality, closed=True),
    "fzn_global_cardinality_low_up ints INTs INTs INTs": globals.cardinality_between,
    "fzn_global_cardinality_low_up_closed ints INTs INTs INTs":
        partial(globals.cardinality_between, closed=True),
    **{f"fzn_lex_{name}_{sort} {sort}s {sort}s": partial(globals.lex, strict=name == "less")
       for name in ("less", "lesseq") for sort in ("int", "bool")},
    "fzn_cumulative ints ints ints int": Cumulative,
    "fzn_disjunctive ints ints": globals.disjunctive,
    "fzn_disjunctive_strict ints ints": NoOverlap,
    "fzn_diffn ints ints ints ints": globals.diffn,
    "cspkit_table ints INTs": globals.table,
    "cspkit_regular ints INT INT INTs INT SET": globals.regular,
    "cspkit_circuit ints INT": globals.circuit,
    "cspkit_subcircuit ints INT": globals.subcircuit,
    "cspkit_inverse ints INT ints INT": globals.inverse,
    "cspkit_bin_packing_load ints INT ints INTs": globals.bin_loads,
    "cspkit_bin_packing_capa INTs INT ints INTs": globals.bin_capacities,
}
# fmt: on


def _entry(signature: str, build: Callable[..., Any]) -> tuple[tuple[str, int], Predicate]:
    name, *sorts = signature.split()
    result = next((at for at, sort in enumerate(sorts) if sort[0] == "="), None)
    return (name, len(sorts)), Predicate(tuple(sort.lstrip("=") for sort in sorts), build, result)


PREDICATES = dict(_entry(*each) for each in _MEANINGS.items())


@cache
def predicate_named(name: str, count: int) -> Predicate:
    """Any relation may be reified by `_reif`, or made the consequence of a condition by `_imp`."""
    if (name, count) in PREDICATES:
        return PREDICATES[name, count]
    stem, _, ending = name.rpartition("_")
    inner = PREDICATES.get((stem, count - 1))
    if inner is not None and inner.result is None and ending == "reif":
        return Predicate((*inner.sorts, "bool"), inner.build, count - 1)
    if inner is not None and inner.result is None and ending == "imp":
        build = inner.build
        return Predicate((*inner.sorts, "bool"), lambda *xs: xs[-1].implies(build(*xs[:-1])))
    if "float" in name:
        raise Malformed(FLOATS)
    if counts := [str(known) for other, known in PREDICATES if other == name]:
        raise Malformed(f"{name} takes {' or '.join(counts)} arguments, not {count}")
    raise Malformed(
        f"cspkit has no predicate {name} of {count} arguments; if the file was made for another "
        "solver, make it again with `minizinc -c --solver cspkit`"
    )
