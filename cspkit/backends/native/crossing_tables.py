"""Finding the indexed tables that cross each other, and what their rows are worth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cspkit.engine.network import Network
from cspkit.engine.propagators.indexed import IndexedTable
from cspkit.model.problem import Problem

# A row whose weight is one standard deviation greater is worth e to this power times as much.
KEENNESS = 1.5
LEAST_MERIT = -20  # so that no row is worth nothing


def crossing_tables(network: Network) -> list[IndexedTable]:
    indexed = [each for each in network.propagators if isinstance(each, IndexedTable)]
    mentions = Counter(variable for table in indexed for variable in table.scope[:-1])
    return [table for table in indexed if any(mentions[x] > 1 for x in table.scope[:-1])]


def row_merits(problem: Problem, tables: Sequence[IndexedTable]) -> list[Any]:
    """Tables with the same weights share one array."""
    merits: list[Any] = []
    shared: dict[Any, Any] = {}
    for table in tables:
        weights = problem.weights.get(table.index)
        values = None if weights is None else problem.domains[table.index].values
        key = (id(weights), values, table.start, table.length)
        if key not in shared:
            shared[key] = _merits(weights, values, table.start, table.length)
        merits.append(shared[key])
    return merits


def _merits(weights: Any, values: Any, start: int, length: int) -> Any:
    """The logarithm of each row's worth, from the weights of the index's values."""
    merits = np.zeros(length)
    if weights is None:
        return merits
    if isinstance(weights, Mapping):
        weights = [weights.get(value, 0) for value in values]
    if isinstance(values, range):
        values = np.arange(values.start, values.stop, values.step)
    rows = np.asarray(values, dtype=np.int64) - start
    inside = (rows >= 0) & (rows < length)
    given = np.clip(np.nan_to_num(np.asarray(weights, dtype=float)[inside]), -1e100, 1e100)
    if len(given) and given.std() > 0:
        merits[rows[inside]] = KEENNESS * (given - given.max()) / given.std()
    return np.maximum(merits, LEAST_MERIT)
