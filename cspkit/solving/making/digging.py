"""Taking clues away, one orbit after another, while the solution stays the only one.

The clues in place leave no second solution. So any that appears when a clue is taken away must
break that clue, and the search is told so. A search that finds none gives a core: the clues that
its proof used. A clue outside the latest core goes with no search at all. That saves time only:
the outcome is what testing every orbit in turn would give.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isqrt

from cspkit.backends.base import Impatient, Literals, Trials


@dataclass
class Dug:
    left: list[int]  # the clues that stay
    spared: list[Sequence[int]] = field(default_factory=list)  # the orbits that went, in order
    minimal: bool = True  # was each orbit that stays shown to be needed?


def dig(
    trials: Trials,
    clues: Literals,
    fixed: Sequence[int],
    orbits: Sequence[Sequence[int]],
    patience: int | None,
    fewest: int,
) -> Dug | None:
    """None if all the clues together leave a second solution. That may raise `Impatient`.

    The trials look beside the solution. `fixed` and `orbits` hold row numbers in `clues`. The last
    orbit is tried first, so that each trial begins with the same clues as the one before.
    """
    dug = Dug([*fixed, *(clue for orbit in orbits for clue in orbit)])
    left, end, details = dug.left, len(dug.left), trials.budget.stats.details
    if trials.find(clues[left], patience) is not None:
        return None
    core = {left[row] for row in trials.core}

    def can_spare(clue: int) -> bool:
        rows = [*left, clue]
        given = clues.take(rows, axis=0)
        given[-1, 1] ^= 1
        try:
            if trials.find(given, patience) is not None:
                return False
        except Impatient:
            dug.minimal = False
            return False
        core.update(map(rows.__getitem__, trials.core))
        core.remove(clue)
        return True

    # The clues after a gap are propagated again, so a few orbits at a time move to the end.
    untried, few = list(orbits), isqrt(len(orbits)) + 1
    while untried:
        batch, untried[-few:] = untried[-few:], []
        start = end - sum(map(len, batch))
        left[start:], end, gap = left[end:] + left[start:end], start, len(left)
        for orbit in reversed(batch):
            gap -= len(orbit)
            del left[gap : gap + len(orbit)]
            dug.minimal &= (enough := len(left) >= fewest)
            if enough and all(can_spare(clue) for clue in orbit if clue in core):
                dug.spared.append(orbit)
            else:
                left += orbit
        details.update(clues=len(left), untried=end - len(fixed))
    return dug
