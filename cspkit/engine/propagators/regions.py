# cython: infer_types=True
"""A graph's nodes are divided into connected regions: an edge is true just if it lies in one, and
some nodes have a variable for the size of theirs.

The true edges make pieces of regions. A piece has no false edge inside, and its nodes agree on a
size, which is no less than its own. Two pieces stay apart if they could not be one. And a piece
needs room to grow to its size: a neighbour without which it has too little must join it.
"""

from collections.abc import Mapping, Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Edges, Graph
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import RAISED
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagators.graph import NEVER

    # The rules. A note has one of them, two nodes, an edge, and for the last three a set of nodes.
    INSIDE, AGREED, GROWN, PARTED, UNLIKE, TOO_BIG, ENCLOSED, CRAMPED, EXIT = range(9)


class Regions(Graph):
    def __init__(
        self, store: Store, joined: Sequence[int], sizes: Mapping[int, int], size: int, edges: Edges
    ) -> None:
        super().__init__(store, [*joined, *sizes.values()], size, edges, False)
        self.area = ints(self.memory, [sizes.get(node, -1) for node in range(size)])
        # For each piece: its nodes' number, and those whose sizes have the tightest bounds.
        self.length = ints(self.memory, size)
        self.floor, self.ceiling = ints(self.memory, size), ints(self.memory, size)
        self.wall, self.walled = ints(self.memory, size), longs(self.memory, size)
        self.room, self.tried = ints(self.memory, size), longs(self.memory, size)
        self.sized = ints(self.memory, list(sizes))
        self.thorough = False  # if set, every run looks at every piece
        self.work += size >> 3

    def propagate(self, store: Store) -> bool:
        """Look at the pieces that have changed, and those beside them; now and then, at all."""
        self.look(store)
        self.begin(store)
        if self.is_due(store, self.thorough):
            for node in range(self.size):
                self._gather(store, node)
        for place in range(self.news):
            if self.fresh[place] < self.edges:
                self._gather(store, self.ends[2 * self.fresh[place]])
                self._gather(store, self.ends[2 * self.fresh[place] + 1])
            else:
                self._gather(store, self.sized[self.fresh[place] - self.edges])
        self._widen(store)
        end = self.reached
        self._widen(store)  # these are only read
        store.clock.spend(20 * self.reached)
        for place in range(end):
            if self.piece[self.order[place]] == place and not self._agree(store, place):
                return False
        for place in range(end):
            if self.piece[self.order[place]] == place:
                if not (self._check_edges(store, place) and self._find_room(store, place)):
                    return False
        return True

    def _gather(self, store: Store, root: int) -> None:
        """List a node's piece, if that is not done, and find its tightest sizes."""
        if self.number[root] >= 0:
            return
        start, area, floor, ceiling = self.reached, self.area, -1, -1
        self.find_piece(store, root)
        for place in range(start, self.reached):
            node = self.order[place]
            if area[node] >= 0:
                if floor < 0 or store.low[area[node]] > store.low[area[floor]]:
                    floor = node
                if ceiling < 0 or store.high[area[node]] < store.high[area[ceiling]]:
                    ceiling = node
        self.length[start] = self.reached - start
        self.floor[start], self.ceiling[start] = floor, ceiling

    def _widen(self, store: Store) -> None:
        """List the pieces beside those that are listed."""
        for place in range(self.reached if self.reached < self.size else 0):
            node = self.order[place]
            for slot in range(self.first[node], self.first[node + 1]):
                self._gather(store, self.target[slot])

    def _because(self, store: Store, rule: int, one: int, other: int, edge: int) -> int:
        if store.logging:
            store.detail = store.log.noted
            store.log.note(rule)
            store.log.note(one)
            store.log.note(other)
            store.log.note(edge)
            if rule >= ENCLOSED:
                store.log.note(self.found)
                for place in range(self.found):
                    store.log.note(self.room[place])
        return 0

    def _agree(self, store: Store, start: int) -> bool:
        area, end = self.area, start + self.length[start]
        floor, ceiling = self.floor[start], self.ceiling[start]
        if floor < 0:
            return True
        if store.low[area[floor]] < end - start:
            self._because(store, GROWN, floor, -1, -1)
            if not store.at_least(area[floor], end - start):
                return False
        for place in range(start, end):
            node = self.order[place]
            if area[node] >= 0 and store.low[area[node]] < store.low[area[floor]]:
                self._because(store, AGREED, node, floor, -1)
                if not store.at_least(area[node], store.low[area[floor]]):
                    return False
            if area[node] >= 0 and store.high[area[node]] > store.high[area[ceiling]]:
                self._because(store, AGREED, node, ceiling, -1)
                if not store.at_most(area[node], store.high[area[ceiling]]):
                    return False
        return True

    def _check_edges(self, store: Store, start: int) -> bool:
        """A piece's `wall` is a false edge between it and this one."""
        self.stamp += 4
        end, exits = start + self.length[start], 0
        for place in range(start, end):
            node = self.order[place]
            for slot in range(self.first[node], self.first[node + 1]):
                gate, beyond = self.gate[slot], self.piece[self.target[slot]]
                if beyond == start and not store.low[gate]:
                    self._because(store, INSIDE, node, self.target[slot], -1)
                    if not store.assign(gate, 1):
                        return False
                elif not store.high[gate]:
                    self.wall[beyond], self.walled[beyond] = self.edge[slot], self.stamp
                else:
                    exits += beyond != start
        for place in range(start, end if exits else start):
            node = self.order[place]
            for slot in range(self.first[node], self.first[node + 1]):
                beyond = self.piece[self.target[slot]]
                if beyond != start and store.high[self.gate[slot]]:
                    if self._are_apart(store, start, beyond, self.edge[slot]):
                        if not store.assign(self.gate[slot], 0):
                            return False
        return True

    def _are_apart(self, store: Store, piece: int, beyond: int, edge: int) -> bool:
        """If they are, this notes why."""
        ceiling, floor = self.ceiling[piece], self.floor[beyond]
        most = store.high[self.area[ceiling]] if ceiling >= 0 else NEVER
        if self.walled[beyond] == self.stamp:
            self._because(store, PARTED, self.wall[beyond], -1, edge)
        elif ceiling >= 0 and floor >= 0 and store.low[self.area[floor]] > most:
            self._because(store, UNLIKE, ceiling, floor, edge)
        elif self.length[piece] + self.length[beyond] > most:
            self._because(store, TOO_BIG, ceiling, -1, edge)
        else:
            return False
        return True

    def _find_room(self, store: Store, start: int) -> bool:
        """Try the least size that the piece may have."""
        seed, length = self.floor[start], self.length[start]
        if seed < 0:
            return True
        variable = self.area[seed]
        least, fixed = store.low[variable], store.size[variable] == 1
        if store.high[variable] == length:
            return True
        if not self._has_room(store, seed, max(least, length + 1), least > length, -1):
            if not self.choosy:
                self._because(store, ENCLOSED, seed, -1, -1)
                return store.at_most(variable, self.found)
            if least > length:
                self._because(store, CRAMPED, seed, least, -1)
                return store.remove(variable, least)
        if least == length:
            return True
        tried = self.stamp  # only a neighbour in the room that was found can be needed
        for place in range(self.found):
            self.tried[self.room[place]] = tried
        for place in range(start, start + length):
            node = self.order[place]
            for slot in range(self.first[node], self.first[node + 1]):
                target = self.target[slot]
                if self.tried[target] == tried and store.size[self.gate[slot]] > 1:
                    self.tried[target] = 0
                    if not self._has_room(store, seed, least, fixed, target):
                        self._because(store, EXIT, seed, node, self.edge[slot])
                        return store.assign(self.gate[slot], 1)
        return True

    def _has_room(self, store: Store, seed: int, wanted: int, exactly: bool, barred: int) -> bool:
        """Can the seed reach so many nodes that could be in a region of that size, or larger if
        not `exactly`? They are left in `room`, and `choosy` says if a node was refused by its size.
        """
        self.stamp += 4
        self.room[0], self.mark[seed], self.found, place = seed, self.stamp, 1, 0
        self.choosy = False
        while place < self.found < wanted:
            node, place = self.room[place], place + 1
            store.clock.credit -= 8
            for slot in range(self.first[node], self.first[node + 1]):
                target = self.target[slot]
                if self.mark[target] == self.stamp or target == barred:
                    continue
                if store.high[self.gate[slot]]:
                    area = self.area[target]
                    if area >= 0 and (
                        store.high[area] < wanted or (exactly and not store.contains(area, wanted))
                    ):
                        self.choosy = True
                    else:
                        self.room[self.found], self.mark[target] = target, self.stamp
                        self.found += 1
                        if self.found == wanted:
                            return True
        return self.found >= wanted

    def explain(self, why: Explanation) -> int:
        notes, self.moment = why.log.notes, why.moment
        rule, one = notes[why.detail], notes[why.detail + 1]
        other, edge = notes[why.detail + 2], notes[why.detail + 3]
        if rule == INSIDE:
            return self.state_path(why, one, other, -1)
        if rule == PARTED:
            self.state(why, self.variables[one])
            return self.state_path(why, self.ends[2 * one], self.ends[2 * one + 1], edge)
        if rule == GROWN:
            return self._state_piece(why, one, why.bound, -1)
        if rule == AGREED:
            self.state_path(why, one, other, -1)
            if why.kind == RAISED:
                return why.at_least(self.area[other], why.bound)
            return why.at_most(self.area[other], why.bound)
        if rule in (ENCLOSED, CRAMPED):
            return self._state_room(why, other, True, -1)
        if rule == EXIT:
            least, fixed = why.low(self.area[one]), why.fixed(self.area[one])
            why.at_least(self.area[one], least)
            if fixed:
                why.at_most(self.area[one], least)
            self.state_path(why, one, other, -1)
            barred = self.ends[2 * edge] + self.ends[2 * edge + 1] - other
            return self._state_room(why, least, fixed, barred)
        most = why.high(self.area[one])
        why.at_most(self.area[one], most)
        if rule == TOO_BIG:
            return self._state_piece(why, one, most + 1, edge)
        why.at_least(self.area[other], most + 1)
        return self.state_path(why, one, other, edge)

    def _state_piece(self, why: Explanation, seed: int, count: int, assumed: int) -> int:
        """State true edges that join so many nodes."""
        self.spread(why, seed, -1, max(count, 0), assumed)
        for place in range(1, count):
            if self.via[self.order[place]] != assumed:
                self.state(why, self.variables[self.via[self.order[place]]])
        return 0

    def _state_room(self, why: Explanation, wanted: int, exactly: bool, barred: int) -> int:
        """State what shut each way out of the noted set of nodes."""
        notes, start = why.log.notes, why.detail + 5
        self.stamp += 4
        for place in range(start, start + notes[start - 1]):
            self.mark[notes[place]] = self.stamp
        for place in range(start, start + notes[start - 1]):
            for slot in range(self.first[notes[place]], self.first[notes[place] + 1]):
                target = self.target[slot]
                if self.mark[target] == self.stamp or target == barred:
                    continue
                if self.was_shut(why, self.gate[slot]):
                    self.state(why, self.gate[slot])
                elif exactly:
                    why.lacks(self.area[target], wanted)
                else:
                    why.at_most(self.area[target], wanted - 1)
        return 0
