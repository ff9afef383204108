"""Packing words into a frame as a freeform crossword, by ruin and recreate.

Each round lifts the words in a small window, puts loose words back where they cross most, and
keeps the change as simulated annealing would (Schrimpf and others, 2000). Invariant between rounds:
the placed words form one piece, and every run of two or more letters is one of them.

The frame is stored twice in one long bitset, row by row and then column by column, with an empty
cell after each line. So a word always takes consecutive positions, `twin` gives the same cell in
the other half, and a few shifts and ANDs try a word in 64 places at once.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.clock import Clock

if not cython.compiled:
    from cspkit.engine.machine import bit, ints, lowest, scramble, words


def window(bits: Any, position: int) -> int:
    """The 64 bits that start at a position."""
    block, offset = position >> 6, position & 63
    low: int = bits[block] >> offset
    high: int = (bits[block + 1] & (bit(offset) - 1)) << 1 << (63 - offset)
    return low | high


class Packing:
    """`spellings` are lists of letter numbers. A placement is (row, column, 1 if down else 0)."""

    def __init__(
        self, spellings: list[list[int]], height: int, width: int, seed: int, clock: Clock
    ) -> None:
        self.memory: list[Any] = []
        self.clock, self.count, self.state = clock, len(spellings), seed
        self.stride = max(height, width) + 1
        self.first = self.stride // 64 + 1  # blocks of margin, so that no read falls outside
        self.origin = 64 * self.first
        self.half = self.origin + (height + 1) * self.stride
        self.last = (self.half + width * self.stride) // 64 + 1
        self.blocks = self.last + self.first + 2
        lengths = np.array([len(spelling) for spelling in spellings])
        letters = np.concatenate(spellings)
        self.length = ints(self.memory, lengths)
        self.start = ints(self.memory, np.cumsum(lengths) - lengths)
        self.letter = ints(self.memory, letters)

        rows, columns = np.indices((height, width))
        across = self.origin + rows * self.stride + columns
        down = self.half + columns * self.stride + rows
        twin = np.zeros(64 * self.blocks, dtype=np.int32)
        twin[across], twin[down] = down, across
        self.twin = ints(self.memory, twin)
        self.inside = words(self.memory, np.packbits(twin > 0, bitorder="little").view("<u8"))
        self.filled = words(self.memory, self.blocks)
        self.vacant = words(self.memory, self.blocks)  # empty, with nothing on either side
        # For each letter, the cells that hold it and that no word yet runs through this way.
        self.hooks = words(self.memory, self.blocks * (int(letters.max()) + 1))
        self.owner = ints(self.memory, np.full(64 * self.blocks, -1))

        self.position = ints(self.memory, self.count)  # of each word's first letter; 0 if loose
        self.before = ints(self.memory, self.count)
        self.best = ints(self.memory, self.count)
        self.piece = ints(self.memory, self.count)
        self.queue = ints(self.memory, self.count)
        self.placed = self.letters = self.crossings = self.best_placed = self.best_crossings = 0
        self.stale = True

    def load(self, placements: dict[int, tuple[int, int, int]]) -> None:
        """Start from some of the words of a valid layout."""
        for number, (row, column, down) in placements.items():
            line, along = (column, row) if down else (row, column)
            self.put(number, (self.half if down else self.origin) + line * self.stride + along)
        for number in range(self.count):
            self.separate(number)
        self.keep_largest_piece()
        self.remember()

    def placements(self) -> dict[int, tuple[int, int, int]]:
        """The best layout seen: most words, then most crossings."""
        found = {}
        for number in range(self.count):
            if self.best[number] >= self.half:
                column, row = divmod(self.best[number] - self.half, self.stride)
                found[number] = (row, column, 1)
            elif self.best[number]:
                row, column = divmod(self.best[number] - self.origin, self.stride)
                found[number] = (row, column, 0)
        return found

    def improve(self, rounds: int, goal: int, heat: int) -> bool:
        """Anneal until `goal` words are placed, or for so many rounds."""
        for _ in range(rounds):
            if self.best_placed >= goal:
                break
            self.clock.nodes += 1
            for number in range(self.count):
                self.before[number] = self.position[number]
            placed, letters, crossings = self.placed, self.letters, self.crossings
            self.ruin()
            self.recreate()
            if 0 < self.keep_largest_piece() <= 8:
                self.recreate()
            self.remember()
            # A long word is worth more, as it is harder to fit in later.
            gain = 24 * (self.placed - placed) + 4 * (self.letters - letters)
            gain += 32 * (self.crossings - crossings)
            # A loss of k times the heat is accepted about once in 2**k tries.
            gain += heat * lowest(self.random() | bit(20))
            if gain + self.pick(heat) < 0:
                self.undo()
        return self.best_placed >= goal

    def random(self) -> int:
        self.state = scramble(self.state)
        return self.state

    def pick(self, choices: int) -> int:
        return ((self.random() >> 32) * choices) >> 32

    def remember(self) -> None:
        if self.placed > self.best_placed or (
            self.placed == self.best_placed and self.crossings > self.best_crossings
        ):
            self.best_placed, self.best_crossings = self.placed, self.crossings
            for number in range(self.count):
                self.best[number] = self.position[number]

    def undo(self) -> None:
        for number in range(self.count):
            if self.position[number] and self.position[number] != self.before[number]:
                self.lift(number)
        for number in range(self.count):
            if self.before[number] and not self.position[number]:
                self.put(number, self.before[number])

    def put(self, number: int, position: int) -> None:
        self.position[number] = position
        self.mark(number, position, 1)

    def lift(self, number: int) -> None:
        self.mark(number, self.position[number], -1)
        self.position[number] = 0

    def mark(self, number: int, position: int, change: int) -> None:
        """Add a word (1) or take it away (-1). Either way the same bits flip."""
        for at in range(self.length[number]):
            cell = position + at
            twin = self.twin[cell]
            hooks = self.letter[self.start[number] + at] * self.blocks
            self.owner[cell] = number if change > 0 else -1
            if self.owner[twin] >= 0:
                self.crossings += change
                self.hooks[hooks + (cell >> 6)] ^= bit(cell & 63)
            else:
                self.hooks[hooks + (twin >> 6)] ^= bit(twin & 63)
                self.filled[cell >> 6] ^= bit(cell & 63)
                self.filled[twin >> 6] ^= bit(twin & 63)
        self.placed += change
        self.letters += change * self.length[number]
        self.stale = True

    def ruin(self) -> None:
        """Lift every word that touches a window around some word's letter."""
        if not self.placed:
            return
        number = self.pick(self.count)
        while not self.position[number]:
            number = self.pick(self.count)
        tall, wide = 1 + self.pick(5), 1 + self.pick(5)
        corner = self.position[number] + self.pick(self.length[number])
        corner -= self.pick(tall) * self.stride  # one draw a statement: C may reorder a sum's terms
        corner -= self.pick(wide)
        for line in range(tall):
            for along in range(wide):
                cell = corner + line * self.stride + along
                if 0 <= cell < 64 * self.blocks and self.twin[cell]:
                    self.remove(self.owner[cell])
                    self.remove(self.owner[self.twin[cell]])

    def remove(self, number: int) -> None:
        """Lift a word, and any that it alone kept from running into each other."""
        if number < 0:
            return
        position = self.position[number]
        self.lift(number)
        for cell in range(position, position + self.length[number] - 1):
            if self.owner[self.twin[cell]] >= 0 and self.owner[self.twin[cell + 1]] >= 0:
                self.remove(self.owner[self.twin[cell + self.pick(2)]])

    def separate(self, number: int) -> None:
        """Remove a word if it touches another with no word running through both."""
        position = self.position[number]
        for cell in range(position, position + self.length[number] if position else 0):
            if self.owner[self.twin[cell]] < 0 and self.owner[cell + self.stride] >= 0:
                self.remove(number)
                return

    def recreate(self) -> None:
        """Offer each loose word a place, in random order, the longer tending to be first."""
        loose = 0
        for number in range(self.count):
            if not self.position[number]:
                self.queue[loose] = number
                loose += 1
        misses = 0
        while loose and misses < 50:  # with far more words than room, try only a sample
            at, rival = self.pick(loose), self.pick(loose)
            if self.length[self.queue[rival]] > self.length[self.queue[at]]:
                at = rival
            number = self.queue[at]
            loose -= 1
            self.queue[at] = self.queue[loose]
            position = self.best_place(number)
            if position:
                self.put(number, position)
            else:
                misses += 1

    def best_place(self, number: int) -> int:
        """Where a word would cross most, ties broken at random; 0 if it fits nowhere."""
        length, start = self.length[number], self.start[number]
        self.clock.spend(8 * self.blocks + self.count)
        if self.stale:
            self.find_vacant()
        best = best_merit = 0
        for block in range(self.first, self.last):
            base = 64 * block
            fits = self.inside[block] & ~window(self.filled, base - 1)
            fits &= ~window(self.filled, base + length)
            crosses = 0 if self.placed else fits  # the first word has nothing to cross
            for at in range(length):
                hooks = window(self.hooks, 64 * self.blocks * self.letter[start + at] + base + at)
                fits &= hooks | window(self.vacant, base + at)
                crosses |= hooks
                if not fits:
                    break
            fits &= crosses
            while fits:
                position = base + lowest(fits)
                fits &= fits - 1
                merit = 1 + self.pick(1200)  # now and then, luck outweighs a crossing
                for cell in range(position, position + length):
                    merit += 1000 * (self.owner[self.twin[cell]] >= 0)
                if merit > best_merit:
                    best, best_merit = position, merit
        return best

    def find_vacant(self) -> None:
        for block in range(self.first, self.last):
            above = window(self.filled, 64 * block - self.stride)
            below = window(self.filled, 64 * block + self.stride)
            self.vacant[block] = self.inside[block] & ~(self.filled[block] | above | below)
        self.stale = False

    def keep_largest_piece(self) -> int:
        """Lift the words that are cut off from it, and say how many they were."""
        for number in range(self.count):
            self.piece[number] = -1
        largest = largest_size = 0
        for number in range(self.count):
            if self.position[number] and self.piece[number] < 0:
                size = self.flood(number)
                if size > largest_size:
                    largest, largest_size = number, size
        cut_off = self.placed - largest_size
        for number in range(self.count if cut_off else 0):
            if self.position[number] and self.piece[number] != largest:
                self.lift(number)
        return cut_off

    def flood(self, root: int) -> int:
        """Label the piece that holds a word with that word's number, and give its size."""
        self.piece[root] = self.queue[0] = root
        done, size = 0, 1
        while done < size:
            number = self.queue[done]
            done += 1
            for cell in range(self.position[number], self.position[number] + self.length[number]):
                other = self.owner[self.twin[cell]]
                if other >= 0 and self.piece[other] < 0:
                    self.piece[other] = root
                    self.queue[size] = other
                    size += 1
        return size
