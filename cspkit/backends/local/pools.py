"""What each variable is free to take in one query, and the plain contradictions on the way."""

from collections.abc import Mapping

import numpy as np

from cspkit.backends.base import Query
from cspkit.backends.local.rules import Lowered
from cspkit.budget import Budget, paced
from cspkit.engine.local.tables import Integers, Pools
from cspkit.model.domains import Domain
from cspkit.model.problem import Problem


def fixed_codes(lowered: Lowered, query: Query, size: int) -> dict[int, int] | None:
    """The code of each variable that is given; None if the givens contradict each other."""
    fixed = dict(query.assume)
    if any(fixed.setdefault(id, code) != code for id, code in lowered.fixed):
        return None
    if any(code in query.forbid.get(id, ()) for id, code in fixed.items()):
        return None
    given, codes = _as_arrays(fixed, size)
    for variables, offsets, *_ in (*lowered.permutations, *lowered.differents) if fixed else ():
        places = np.flatnonzero(given[variables])
        sums = codes[variables[places]] + (0 if offsets is None else offsets[places])
        if len(set(sums.tolist())) < len(sums):
            return None
    return fixed


def pools_of(problem: Problem, lowered: Lowered, fixed: Mapping[int, int], budget: Budget) -> Pools:
    """A permutation with values left over gets spare members, numbered from `problem.size`."""
    spares = sum(
        each.domain.size - len(each.variables) for each in lowered.permutations if each.domain
    )
    pools = Pools(problem.size + spares)
    numbers: dict[Domain, int] = {}
    for block in problem.blocks:
        if block.domain not in numbers:
            budget.check()
            numbers[block.domain] = pools.add(_codes(block.domain))
        pools.pool[block.first : block.first + block.size] = numbers[block.domain]

    given, codes = _as_arrays(fixed, problem.size)
    next_spare = problem.size
    for members, _, domain, *_ in lowered.permutations:
        assert domain is not None
        budget.check()
        values = _codes(domain)
        values = np.arange(values.start, values.stop) if isinstance(values, range) else values
        if fixed:
            values = values[~np.isin(values, codes[members[given[members]]])]
            members = members[~given[members]]
        if extra := len(values) - len(members):
            members = np.append(members, np.arange(extra, dtype=np.int32) + next_spare)
            next_spare += extra
        pools.pool[members] = pools.add(values, members)

    single = {code: pools.add(range(code, code + 1)) for code in sorted(set(fixed.values()))}
    pools.pool[list(fixed)] = [single[code] for code in fixed.values()]
    return pools


def follow_hint(values: Integers, pools: Pools, hint: Mapping[int, int]) -> None:
    """Give variables their hinted values. A permutation's member swaps with the value's holder."""
    pool_of, now = pools.pool.tolist(), values.tolist()
    holders = {
        (pool, now[id]): id for id, pool in enumerate(pool_of) if pools.first_members[pool] >= 0
    }
    for id, code in paced(hint.items()):
        pool = pool_of[id]
        if (other := holders.get((pool, code))) is not None:
            holders[pool, now[id]], holders[pool, code] = other, id
            now[other], now[id] = now[id], code
        elif pools.first_members[pool] < 0 and pools.sizes[pool] > 1:
            now[id] = code
    values[:] = now


def _codes(domain: Domain) -> range | Integers:
    if not domain.direct:
        return range(domain.size)
    if domain.high - domain.low + 1 == domain.size:
        return range(domain.low, domain.high + 1)
    return np.array(domain.codes, dtype=np.int64)


def _as_arrays(fixed: Mapping[int, int], size: int) -> tuple[np.ndarray, Integers]:
    given, codes = np.zeros(size, dtype=bool), np.zeros(size, dtype=np.int64)
    given[list(fixed)], codes[list(fixed)] = True, list(fixed.values())
    return given, codes
