"""Tables in the engine: as an arc, as Compact-Table, or as clauses."""

import weakref
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from cspkit.backends.flat.form import WILD, Flat, Tuples, of_kind
from cspkit.backends.flat.tabulate import combinations
from cspkit.backends.native.wiring import Wiring
from cspkit.budget import paced
from cspkit.engine.propagators.callback import Callback
from cspkit.engine.propagators.indexed import IndexedTable
from cspkit.engine.propagators.table import Table
from cspkit.engine.store import UNEQUAL
from cspkit.model.domains import Codes

COMPLEMENTED = 2**14  # up to this many combinations, forbidden rows become allowed ones
MOST_WORDS = 2**25  # in the masks of one set of rows

# What indexed tables made of each array of rows, kept while it lives: models may share it too.
_prepared: dict[int, dict[Any, Any]] = {}


def post_tuples(wiring: Wiring, tuples: Tuples) -> None:
    variables, rows = tuples.variables, tuples.rows
    if not len(rows):
        wiring.clauses += [[]] if tuples.allowed else []
    elif tuples.row is None and len(variables) == 2 and wiring.narrow(*variables):
        wiring.pair(variables[0], variables[1], rows, tuples.allowed)
    elif tuples.allowed:
        if tuples.row is None or not _post_indexed(wiring, tuples, tuples.row):
            _post_allowed(wiring, tuples)
    elif combinations(variables, wiring.domains) <= COMPLEMENTED:
        post_tuples(wiring, Tuples(variables, _complement(wiring, tuples)))
    else:
        for row in map(np.ndarray.tolist, paced(rows)):
            literals = zip(variables, row, strict=True)
            wiring.clauses.append([(x, UNEQUAL, value) for x, value in literals if value != WILD])


def mostly_indexed(flat: Flat, size: int) -> bool:
    """Do indexed tables hold half of the model's open variables, as in a crossword's fill?"""
    indexed = (each for each in of_kind(flat.primitives, Tuples) if each.row is not None)
    held = {variable for table in indexed for variable in (*table.variables, table.row)}
    return bool(held) and 2 * len(held) >= sum(len(values) > 1 for values in flat.domains[:size])


def _complement(wiring: Wiring, tuples: Tuples) -> Codes:
    columns = [wiring.domains[variable] for variable in tuples.variables]
    places = [{WILD: slice(None)} | {v: at for at, v in enumerate(values)} for values in columns]
    allowed = np.ones([len(values) for values in columns], dtype=bool)
    for row in tuples.rows.tolist():
        if all(value in known for value, known in zip(row, places, strict=True)):
            allowed[tuple(known[value] for value, known in zip(row, places, strict=True))] = False
    return np.array(list(product(*columns)), dtype=np.int64)[allowed.ravel()]


def _post_indexed(wiring: Wiring, tuples: Tuples, index: int) -> bool:
    """Post a table whose columns' values all fit in one word. False if this is not one."""
    rows, domains = tuples.rows, [wiring.domains[variable] for variable in tuples.variables]
    if id(rows) not in _prepared:
        _prepared[id(rows)] = {"bounds": (int(rows.min()), int(rows.max()))}
        weakref.finalize(rows, _prepared.pop, id(rows), None)
    known = _prepared[id(rows)]
    least, most = known["bounds"]  # a wildcard is far below every value
    origin = min(least, *(values[0] for values in domains))
    span = max(most, *(values[-1] for values in domains)) - origin + 1
    start, end = wiring.domains[index][0], wiring.domains[index][-1] + 1
    if end - start > 64 and not wiring.long_tables:
        return False
    if span > 64 or not 0 <= start < end <= len(rows):
        return False
    key = (origin, span, start, end)
    if key not in known:
        entries = (rows[start:end] - origin).astype(np.int32)
        known[key] = entries, _dense_masks(entries, span)
    entries, masks = known[key]
    wiring.add(IndexedTable(wiring.store, tuples.variables, index, entries, masks, origin))
    return True


def _dense_masks(entries: Any, span: int) -> Any:
    """For each column, and each entry under `span`, the rows that have it, as words."""
    count, columns = entries.shape
    padded = np.full((columns, 1, -(-count // 64) * 64), span, dtype=np.uint8)
    padded[:, 0, :count] = entries.T
    wanted = np.arange(span, dtype=np.uint8)[:, None]
    packed = [np.packbits(column == wanted, axis=1, bitorder="little") for column in padded]
    return np.array(packed).view("<u8")


def _post_allowed(wiring: Wiring, tuples: Tuples) -> None:
    variables, rows, shared = tuples.variables, tuples.rows, wiring.shared_rows
    if id(rows) not in shared:
        shared[id(rows)] = rows, [np.unique(column) for column in paced(rows.T)]
    listed = shared[id(rows)][1]
    wild = [values[0] == WILD for values in listed]
    # A wildcard stands for each value of the domain.
    values = [
        wiring.domains[x] if any_value else tuple(each.tolist())
        for x, each, any_value in zip(variables, listed, wild, strict=True)
    ]
    if sum(map(len, values)) * ((len(rows) + 63) // 64) > MOST_WORDS:
        _post_as_search(wiring, tuples)
        return
    key = (id(rows), *(each for each, any_value in zip(values, wild, strict=True) if any_value))
    if key not in shared:
        shared[key] = np.concatenate(
            [_masks(column, each) for column, each in zip(paced(rows.T), values, strict=True)]
        )
    for variable, each in zip(paced(variables), values, strict=True):
        domain = wiring.domains[variable]
        if len(domain) > len(each) or not set(each).issuperset(domain):
            wiring.member(variable, each)
    index = -1 if tuples.row is None else tuples.row
    if index >= 0 and not 0 <= wiring.domains[index][0] <= wiring.domains[index][-1] < len(rows):
        wiring.member(index, range(len(rows)))
    wiring.add(Table(wiring.store, variables, values, shared[key], len(rows), index, any(wild)))


def _masks(column: Codes, values: Any) -> Any:
    """For each of the ascending values, the rows that match it, as words."""
    values, numbers = np.array(values, dtype=np.int64), np.arange(len(column))
    slots = np.minimum(np.searchsorted(values, column), len(values) - 1)
    slots[values[slots] != column] = len(values)  # an extra row for values that are not wanted
    slots[column == WILD] = len(values) + 1
    masks = np.zeros((len(values) + 2, (len(column) + 63) // 64), dtype=np.uint64)
    np.bitwise_or.at(
        masks, (slots, numbers // 64), np.uint64(1) << (numbers % 64).astype(np.uint64)
    )
    return masks[:-2] | masks[-1]


def _post_as_search(wiring: Wiring, tuples: Tuples) -> None:
    """Too many different values for masks: filter the rows with NumPy each time."""
    variables, rows = list(tuples.variables), tuples.rows
    if tuples.row is not None:
        variables, rows = [*variables, tuples.row], np.column_stack([rows, range(len(rows))])
    wild = rows == WILD

    def matches(*values: int) -> bool:
        return bool(((rows == values) | wild).all(axis=1).any())

    def prune(domains: list[Sequence[int]]) -> list[Sequence[int]]:
        found = [np.isin(column, each) for column, each in zip(rows.T, domains, strict=True)]
        live = rows[(np.column_stack(found) | wild).all(axis=1)]
        return [
            each if WILD in column else column.tolist()
            for column, each in zip(live.T, domains, strict=True)
        ]

    for variable, column in zip(paced(variables), rows.T, strict=True):
        if WILD not in column:
            wiring.member(variable, np.unique(column).tolist())
    wiring.add(Callback(wiring.store, variables, matches, wiring.true, 0, prune))
