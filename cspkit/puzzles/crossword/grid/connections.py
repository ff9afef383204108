"""Which things hang together: entries through their cells, or words through their letters."""

from collections import defaultdict
from collections.abc import Hashable, Sequence


def connected_groups(things: Sequence[Sequence[Hashable]]) -> list[list[int]]:
    """The things' places, in the groups that shared parts link. Earlier things' groups go first."""
    having = defaultdict(list)
    for number, parts in enumerate(things):
        for part in parts:
            having[part].append(number)
    groups, seen = [], set()
    for first in range(len(things)):
        if first in seen:
            continue
        seen.add(first)
        groups.append(group := [first])
        for number in group:  # which grows as it is read
            for other in (other for part in things[number] for other in having.pop(part, ())):
                if other not in seen:
                    seen.add(other)
                    group.append(other)
    return groups
