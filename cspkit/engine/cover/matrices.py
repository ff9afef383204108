"""What is left of an exact-cover problem during search, held in either of two ways.

An item is *open* while it is primary and can take another option. An option is *live* while it can
join those chosen. `Links` and `Masks` give the same answer to every call, so the search takes the
same path on both; they differ only in speed.
"""

import cython
import numpy as np

from cspkit.engine.cover.problem import Cover

if not cython.compiled:
    from cspkit.engine.machine import below, bit, ints, lowest, popcount, words

    NARROW = 8  # words; to pack a frame that is no wider costs more than it saves


class Matrix:
    """The items' side of the state. A subclass keeps track of the live options."""

    def __init__(self, cover: Cover) -> None:
        self.memory: list[object] = []
        self.primary, self.items, self.options = cover.primary, cover.items, cover.options
        self.start, self.claims = ints(self.memory, cover.start), ints(self.memory, cover.claims)
        self.high = ints(self.memory, cover.high)
        self.slack = ints(self.memory, cover.high - cover.low)
        self.room = ints(self.memory, cover.items)  # how many more options each item can take
        self.open_words = (cover.primary + 63) // 64
        self.open = words(self.memory, self.open_words)
        self.final = ints(self.memory, cover.items)  # the claims that `narrow` is to act on
        self.fewest = 0  # the number of branches of the item last chosen
        self.enough = int(cover.primary > 1024)  # so few branches end the look for an item
        self.work = 0  # steps taken since the search last told the clock

    def reset(self) -> None:
        """Back to the whole problem, from any state."""
        for item in range(self.items):
            self.room[item] = self.high[item]
        for place in range(self.open_words):
            self.open[place] = below(self.primary - 64 * place)
        self.revive()

    def need(self, item: int) -> int:
        """How many more options the item must have."""
        return max(self.room[item] - self.slack[item], 0)

    def is_open(self, item: int) -> bool:
        return bool(self.open[item >> 6] >> (item & 63) & 1)

    def toggle(self, item: int) -> None:
        """Close a primary item, or open it again."""
        self.open[item >> 6] ^= bit(item & 63)

    def select(self, option: int) -> None:
        """Choose an option that has just been removed, and remove those that cannot join it."""
        count = 0
        for entry in range(self.start[option], self.start[option + 1]):
            claim = self.claims[entry]
            if claim < self.items:
                self.room[claim] -= 1
                if self.room[claim] > 0:
                    continue
                if claim < self.primary:
                    self.toggle(claim)
            self.final[count] = claim
            count += 1
        self.narrow(count)

    def unselect(self, option: int) -> None:
        """Undo the latest `select`, and every removal since."""
        for entry in range(self.start[option], self.start[option + 1]):
            claim = self.claims[entry]
            if claim < self.items:
                if self.room[claim] == 0 and claim < self.primary:
                    self.toggle(claim)
                self.room[claim] += 1
        self.widen()

    def choose(self) -> int:
        """The open item with the fewest branches, the leftmost on a tie; -1 if none is open.

        An item that needs one more option has a branch for each live one. If it needs more, its
        last few options cannot come first; if it needs none, to stop is one more branch.
        Among very many items, the first forced move is taken without looking on for a dead end.
        """
        return -1

    def first(self, item: int) -> int:
        """The item's first live option, or -1."""
        return -1

    def remove(self, option: int) -> bool:
        """Rule an option out, before the search begins. Was it live?"""
        return False

    def take(self, item: int) -> int:
        """Remove the item's first live option and return it; or -1."""
        option = self.first(item)
        if option >= 0:
            self.remove(option)
        return option

    def tidy(self) -> None:
        """The search is about to branch here, so work that speeds up every branch may pay."""

    def narrow(self, count: int) -> None:
        """Save the live options, then remove those that clash with `final[:count]`."""

    def widen(self) -> None:
        """Restore the live options last saved."""

    def revive(self) -> None:
        """Make every option live."""


class Links(Matrix):
    """Dancing Links (Knuth, The Art of Computer Programming, section 7.2.2.1).

    Each entry of an option is a node in a circular, doubly linked list of its item's live options.
    A node taken out of its list keeps its own links, so it can put itself back, as long as nodes
    return in the opposite order to that in which they left.
    """

    def __init__(self, cover: Cover) -> None:
        Matrix.__init__(self, cover)
        self.heads = len(cover.claims)  # node `heads + item` heads the item's list
        item = np.concatenate([cover.item_of[cover.claims], np.arange(cover.items)])
        order = np.argsort(item, kind="stable")  # each list in turn, with its head last
        lengths = np.bincount(item, minlength=cover.items)
        ends = np.cumsum(lengths)
        following = np.arange(1, len(item) + 1)
        following[ends - 1] = ends - lengths
        up, down = np.empty_like(item), np.empty_like(item)
        down[order], up[order[following]] = order[following], order
        self.up, self.down = ints(self.memory, up), ints(self.memory, down)
        self.item, self.item_of = ints(self.memory, item), ints(self.memory, cover.item_of)
        self.option = ints(self.memory, cover.option_of_entries())
        self.size = ints(self.memory, lengths - 1)
        self.gone = ints(self.memory, cover.options)
        self.trail = ints(self.memory, cover.options)  # the removed options, in order
        self.marks = ints(self.memory, cover.deepest + 1)  # the trail's length at each save
        self.removed = self.saves = 0

    def choose(self) -> int:
        best, fewest = -1, self.options + 2
        for place in range(self.open_words):
            waiting = self.open[place]
            self.work += 1 + popcount(waiting)
            while waiting:
                item = 64 * place + lowest(waiting)
                waiting &= waiting - 1
                branches = self.size[item] + 1 - max(self.room[item] - self.slack[item], 0)
                if branches < fewest:
                    best, fewest = item, branches
                    if branches <= self.enough:
                        self.fewest = max(branches, 0)
                        return best
        self.fewest = fewest
        return best

    def first(self, item: int) -> int:
        node = self.down[self.heads + item]
        return self.option[node] if node < self.heads else -1

    def remove(self, option: int) -> bool:
        if self.gone[option]:
            return False
        self.unlink(option)
        return True

    def unlink(self, option: int) -> None:
        up, down, size, item = self.up, self.down, self.size, self.item
        for node in range(self.start[option], self.start[option + 1]):
            above, beneath = up[node], down[node]
            down[above], up[beneath] = beneath, above
            size[item[node]] -= 1
        self.work += self.start[option + 1] - self.start[option]
        self.gone[option] = 1
        self.trail[self.removed] = option
        self.removed += 1

    def relink(self, mark: int) -> None:
        """Put removed options back, the latest first, until `mark` of them are left."""
        up, down, size, item = self.up, self.down, self.size, self.item
        while self.removed > mark:
            self.removed -= 1
            option = self.trail[self.removed]
            self.gone[option] = 0
            for node in range(self.start[option], self.start[option + 1]):
                down[up[node]] = up[down[node]] = node
                size[item[node]] += 1

    def narrow(self, count: int) -> None:
        self.marks[self.saves] = self.removed
        self.saves += 1
        for place in range(count):
            claim = self.final[place]
            node = self.down[self.heads + self.item_of[claim]]
            while node < self.heads:
                if claim < self.items or self.claims[node] != claim:
                    self.unlink(self.option[node])
                self.work += 1
                node = self.down[node]

    def widen(self) -> None:
        self.saves -= 1
        self.relink(self.marks[self.saves])

    def revive(self) -> None:
        self.saves = 0
        self.relink(0)


class Masks(Matrix):
    """Sets of options as bit masks, so that one instruction removes or counts 64 of them.

    Each save has a frame of its own, so there is nothing to undo. A frame's live options are bits
    in a *packing*, which says what option each bit stands for and which bits each claim clashes
    with. Deep in the search few options are live, and a packing of just those has far fewer words.
    """

    def __init__(self, cover: Cover) -> None:
        Matrix.__init__(self, cover)
        self.rows, self.item_of = len(cover.item_of), ints(self.memory, cover.item_of)
        self.widest = (cover.options + 63) // 64
        self.live = words(self.memory, (cover.deepest + 1) * self.widest)  # a mask for each frame
        # A packing is `width` words wide, and follows others that are `offset` wide together.
        # Each is at most half as wide as the one before.
        self.offsets = ints(self.memory, cover.deepest + 1)
        self.widths = ints(self.memory, cover.deepest + 1)
        self.option_at = ints(self.memory, np.arange(2 * 64 * self.widest))
        self.clash = words(self.memory, 2 * self.rows * self.widest)
        self.killer = ints(self.memory, np.full(cover.options + 1, -1))  # see `choose`
        self.taken = cover.options  # the option last taken
        self.offset = self.width = self.saves = 0
        self.revive()
        self.pack(self.options)

    def pack(self, count: int) -> None:
        """Fill in the frame's packing for so many options, which are listed, and make them live."""
        clash, width, table = self.clash, self.width, self.rows * self.offset
        for place in range(table, table + self.rows * width):
            clash[place] = 0
        for position in range(count):
            option = self.option_at[64 * self.offset + position]
            column, mask = table + (position >> 6), bit(position & 63)
            for entry in range(self.start[option], self.start[option + 1]):
                clash[column + self.claims[entry] * width] |= mask
        # A plain claim clashes with all the item's options; a colour, with all but its own.
        for claim in range(self.items, self.rows):
            for column in range(table, table + width):
                clash[column + self.item_of[claim] * width] |= clash[column + claim * width]
        for claim in range(self.items, self.rows):
            for column in range(table, table + width):
                clash[column + claim * width] ^= clash[column + self.item_of[claim] * width]
        self.fill(count)
        self.work += self.rows * width + count

    def fill(self, count: int) -> None:
        for column in range(self.width):
            self.live[self.saves * self.widest + column] = below(count - 64 * column)

    def tidy(self) -> None:
        """Pack the live options if that halves a wide frame. Their order stays the same."""
        if self.width <= NARROW:
            return
        frame, count = self.saves * self.widest, 0
        for column in range(self.width):
            count += popcount(self.live[frame + column])
        if 2 * ((count + 63) >> 6) > self.width:
            return
        source, target = 64 * self.offset, 64 * (self.offset + self.width)
        for column in range(self.width):
            waiting = self.live[frame + column]
            while waiting:
                self.option_at[target] = self.option_at[source + 64 * column + lowest(waiting)]
                waiting &= waiting - 1
                target += 1
        self.offset, self.width = self.offset + self.width, (count + 63) >> 6
        self.pack(count)

    def choose(self) -> int:
        """Most nodes are dead ends, often at the item that was dead last time after this option."""
        item: int = self.killer[self.taken]
        if item >= 0 and self.position(item) < 0 and self.need(item) > 0:
            self.fewest = 0
            return item
        live, clash, width = self.live, self.clash, self.width
        frame, table = self.saves * self.widest, self.rows * self.offset
        best, fewest = -1, self.options + 2
        for group in range(self.open_words):
            waiting = self.open[group]
            self.work += 1 + popcount(waiting) * width
            while waiting:
                item = 64 * group + lowest(waiting)
                waiting &= waiting - 1
                row = table + item * width
                branches = 1 - max(self.room[item] - self.slack[item], 0)
                for column in range(width):
                    branches += popcount(live[frame + column] & clash[row + column])
                if branches <= self.enough:
                    self.fewest = max(branches, 0)
                    self.killer[self.taken] = -1 if self.enough else item
                    return item
                best = item if branches < fewest else best
                fewest = min(branches, fewest)
        self.fewest = fewest
        return best

    def position(self, item: int) -> int:
        """The bit of the item's first live option, or -1."""
        frame, row = self.saves * self.widest, self.rows * self.offset + item * self.width
        for column in range(self.width):
            found = self.live[frame + column] & self.clash[row + column]
            if found:
                return 64 * column + lowest(found)
        return -1

    def first(self, item: int) -> int:
        position = self.position(item)
        return self.option_at[64 * self.offset + position] if position >= 0 else -1

    def take(self, item: int) -> int:
        position = self.position(item)
        if position < 0:
            return -1
        self.live[self.saves * self.widest + (position >> 6)] ^= bit(position & 63)
        option: int = self.option_at[64 * self.offset + position]
        self.taken = option
        return option

    def remove(self, option: int) -> bool:
        place = self.saves * self.widest + (option >> 6)
        was = self.live[place] & bit(option & 63)
        self.live[place] ^= was
        return bool(was)

    def narrow(self, count: int) -> None:
        live, clash, final, width = self.live, self.clash, self.final, self.width
        frame, table = self.saves * self.widest, self.rows * self.offset
        for column in range(width):
            gone = 0
            for each in range(count):
                gone |= clash[table + final[each] * width + column]
            live[frame + self.widest + column] = live[frame + column] & ~gone
        self.work += count * width
        self.offsets[self.saves], self.widths[self.saves] = self.offset, width
        self.saves += 1

    def widen(self) -> None:
        self.saves -= 1
        self.offset, self.width = self.offsets[self.saves], self.widths[self.saves]

    def revive(self) -> None:
        self.saves, self.offset, self.width = 0, 0, self.widest
        self.fill(self.options)
