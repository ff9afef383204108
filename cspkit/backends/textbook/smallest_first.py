"""The variable that `mrv` would choose, found without looking at them all.

Invariant: once the changed domains are entered, the heap has an entry for each unassigned variable
at its present size. Entries that are out of date are dropped when they come to the top.
"""

from heapq import heappop, heappush

from cspkit.backends.textbook.state import State
from cspkit.model.expressions import Variable

Entry = tuple[int, int, int]  # a variable's `branch_on` group, its number of values, and its id


class SmallestFirst:
    def __init__(self, state: State) -> None:
        self.state, groups = state, state.network.problem.branch_first
        self.group = [len(groups)] * len(state.domains)
        for number in reversed(range(len(groups))):
            for id in groups[number]:
                self.group[id] = number
        self.heap: list[Entry] = []
        self.entered: set[Entry] = set()

    def first(self) -> Variable:
        state = self.state
        for entry in set(map(self._entry, state.domains.changed)) - self.entered:
            heappush(self.heap, entry)
            self.entered.add(entry)
        state.domains.changed.clear()
        while True:
            x = state.network.variables[self.heap[0][-1]]
            if x not in state.assignment and self.heap[0] == self._entry(x):
                return x
            self.entered.remove(heappop(self.heap))

    def _entry(self, x: Variable) -> Entry:
        return self.group[x.id], len(self.state.domains[x]), x.id
