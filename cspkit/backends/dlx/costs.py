"""Making costs bound the search, by Knuth's "taxes" (The Art of Computer Programming, 7.2.2.1).

Every cover holds an item with equal bounds the same number of times. So a tax on the item, taken
off the cost of each of its options, changes every cover's cost by the same amount. The more that is
taken as tax, the sooner what remains shows that a branch is too dear.
"""

from operator import mul
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cspkit.budget import Budget
from cspkit.engine.cover.problem import Cover, Integers
from cspkit.errors import Unsupported
from cspkit.model.domains import LARGEST

Floats = NDArray[np.float64]

FINE = 840  # costs are scaled by this where they can be, so that they split evenly over items


class Taxed(NamedTuple):
    """A cover that costs `c` in the model costs `scale * c - tax` in the engine."""

    cover: Cover
    scale: int
    tax: int


def levy(cover: Cover, costs: list[int], budget: Budget) -> Taxed:
    """An option whose cost is negative must have an item with equal bounds."""
    scale = FINE if max(map(abs, costs), default=0) * len(costs) < 2**40 else 1
    scaled = np.array(costs, dtype=object) * scale  # Python's integers: taxes must be exact
    times = np.where(cover.low == cover.high, cover.low, 0)
    exact = np.flatnonzero(times)
    taxable = np.isin(cover.claims, exact)
    options, items = cover.option_of_entries()[taxable], cover.claims[taxable]
    payers = np.split(options[np.argsort(items)], np.searchsorted(np.sort(items), exact[1:]))

    def collect(guess: list[int]) -> tuple[int, NDArray[Any]]:
        """Levy the guess, give back where that leaves a cost negative, then take what is left."""
        left, taxes = scaled.copy(), [0] * len(exact)
        for stage in ("guess", "refund", "rest"):
            for number, paying in enumerate(payers[: len(exact)]):
                budget.check()
                amount = guess[number] if stage == "guess" else left[paying].min()
                amount = min(amount, 0) if stage == "refund" else amount
                left[paying] -= amount
                taxes[number] += amount
        return sum(map(mul, taxes, times[exact].tolist())), left

    sizes = np.maximum(np.bincount(options, minlength=cover.options), 1)
    shares = scaled // sizes.astype(object)
    even = [shares[paying].min() for paying in payers[: len(exact)]]
    prices = np.zeros(cover.items)
    prices[exact] = even
    prices = _haggle(prices, scaled.astype(float), times, options, items, budget)
    guesses = even, [int(price) for price in prices[exact]]
    tax, left = max(map(collect, guesses), key=lambda outcome: outcome[0])
    if max(left, default=0) * int(cover.high.sum()) > LARGEST:
        raise Unsupported("cannot take the costs: their sum would overflow; the limit is 62 bits")
    return Taxed(cover._replace(cost=left.astype(np.int64)), scale, tax)


def _haggle(
    prices: Floats,
    costs: Floats,
    times: Integers,
    options: Integers,
    items: Integers,
    budget: Budget,
) -> Floats:
    """Better taxes, by subgradient ascent on the Lagrangian bound. They are only a guess.

    Suppose that every option is taken whose items' prices come to more than its cost. An item that
    is then covered too seldom gets dearer, and one that is covered too often gets cheaper.
    """
    rounds = min(1000, 10 * len(costs), 30_000_000 // (len(items) + 1))
    best, best_bound = prices, -np.inf
    for step in np.geomspace(0.2, 1e-5, rounds) * np.ptp(costs) if len(items) else ():
        budget.check()
        left = costs - np.bincount(options, prices[items], len(costs))
        if (bound := prices @ times + left[left < 0].sum()) > best_bound:
            best, best_bound = prices, bound
        shortfall = times - np.bincount(items, left[options] < 0, len(times))
        if not shortfall.any():
            break
        prices = prices + step * shortfall / np.linalg.norm(shortfall)
    return best
