# cython: infer_types=True
"""The candidates that are left, and what follows from them.

A *frame* is the set of *open* cells, which have no value yet, followed by a *row* for each value.
A row is three sets: the cells where the value may go, the units that still want it, and the
overlaps whose units both do. To place a value is then one `&` for each word of its row. The other
rows may go on listing that cell, so a row's cells count only while they are open. Last come each
row's numbers of cells when its units, and its overlaps, were last looked at.
"""

import cython
import numpy as np

from cspkit.engine.permutations.layout import Layout

if not cython.compiled:
    from cspkit.engine.machine import below, bit, highest, ints, lowest, popcount, words

    FAILED, STABLE, CHANGED = -1, 0, 1  # what a rule of inference did


class Board:
    def __init__(self, layout: Layout) -> None:
        self.memory: list[object] = []
        self.cells, self.values = layout.cells, layout.values
        self.units, self.overlaps = layout.units, layout.overlaps
        self.width, self.runs = (self.cells + 63) // 64, (self.cells + 7) // 8
        self.overlaps_at = self.width + (self.units + 63) // 64  # in a row
        self.row_size = self.overlaps_at + (self.overlaps + 63) // 64
        self.counts_at = self.width + self.values * self.row_size  # in a frame
        self.frame_size = self.counts_at + 2 * self.values
        self.spared = words(self.memory, layout.spared)
        self.unit_cells = words(self.memory, layout.unit_cells)
        self.side_cells = words(self.memory, layout.side_cells)
        self.in_units = words(self.memory, layout.in_units)
        self.on_sides = words(self.memory, layout.on_sides)
        self.state = words(self.memory, self.frame_size)
        self.values_placed = np.zeros(self.cells, np.intc)  # of the cells that are not open
        self.placed = ints(self.memory, self.values_placed)
        self.work = 0  # steps taken since the search last told the clock
        self.cell = self.value = self.best = 0  # the guess, and its merit
        self.clear()

    def clear(self) -> None:
        """Every cell is open, and may take every value."""
        for column in range(self.width):
            self.state[column] = below(self.cells - 64 * column)
        for value in range(self.values):
            row = self.row(value)
            for column in range(self.width):
                self.state[row + column] = self.state[column]
            for column in range(self.overlaps_at - self.width):
                self.state[row + self.width + column] = below(self.units - 64 * column)
            for column in range(self.row_size - self.overlaps_at):
                self.state[row + self.overlaps_at + column] = below(self.overlaps - 64 * column)
        for place in range(self.counts_at, self.frame_size):
            self.state[place] = self.cells + 1

    def row(self, value: int) -> int:
        return self.width + value * self.row_size

    def is_open(self, cell: int) -> bool:
        return bool(self.state[cell >> 6] >> (cell & 63) & 1)

    def candidates(self, cell: int) -> int:
        """The set of values that an open cell may take."""
        state, found = self.state, 0
        for value in range(self.values):
            found |= (state[self.row(value) + (cell >> 6)] >> (cell & 63) & 1) << value
        return found

    def place(self, cell: int, value: int) -> None:
        """The cell must be open, and have the value as a candidate."""
        state, spared, row = self.state, self.spared, self.row(value)
        for column in range(self.row_size):
            state[row + column] &= spared[cell * self.row_size + column]
        state[cell >> 6] ^= bit(cell & 63)
        self.placed[cell] = value

    def assign(self, cell: int, value: int) -> bool:
        """As `place`, for any cell and any number. False if the cell cannot take it."""
        if not self.is_open(cell):
            return bool(self.placed[cell] == value)
        if not 0 <= value < self.values:
            return False
        if not self.state[self.row(value) + (cell >> 6)] & bit(cell & 63):
            return False
        self.place(cell, value)
        return True

    def remove(self, cell: int, value: int) -> bool:
        """False if the cell has been given that value."""
        if not self.is_open(cell):
            return bool(self.placed[cell] != value)
        if 0 <= value < self.values:
            self.state[self.row(value) + (cell >> 6)] &= ~bit(cell & 63)
        return True

    def solved(self) -> bool:
        left = 0
        for column in range(self.width):
            left |= self.state[column]
        return left == 0

    def settle(self) -> bool:
        """Apply the rules, the cheapest first, until none changes anything. False at a dead end."""
        outcome = CHANGED
        while outcome == CHANGED:
            self.work += self.frame_size
            outcome = self.naked_singles()
            if outcome == STABLE and not self.solved():
                outcome = self.hidden_singles()
                if outcome == STABLE:
                    outcome = self.locked_candidates()
        return outcome == STABLE

    def naked_singles(self) -> int:
        """A cell with one candidate takes it. They are counted for 64 cells at a time."""
        state, outcome = self.state, STABLE
        for column in range(self.width):
            met = several = 0
            for value in range(self.values):
                cells = state[self.row(value) + column]
                several |= met & cells
                met |= cells
            if state[column] & ~met:
                return FAILED
            singles = state[column] & ~several
            while singles:
                cell = 64 * column + lowest(singles)
                singles &= singles - 1
                left = self.candidates(cell)
                if not left:
                    return FAILED
                self.place(cell, lowest(left))
                outcome = CHANGED
        return outcome

    def hidden_singles(self) -> int:
        """A value with one place in a unit goes there. They are counted for 64 units at a time."""
        state, table, outcome = self.state, self.in_units, STABLE
        for value in range(self.values):
            row = self.row(value)
            if not self.has_shrunk(row, self.counts_at + 2 * value):
                continue
            for column in range(self.overlaps_at - self.width):
                met = several = 0
                for run in range(self.runs):
                    entry = self.entry(row, column, run)
                    several |= table[entry + 1] | (met & table[entry])
                    met |= table[entry]
                wanting = row + self.width + column
                if state[wanting] & ~met:
                    return FAILED
                singles = state[wanting] & ~several
                while singles:
                    cell = self.first_place(value, 64 * column + lowest(singles))
                    if cell < 0:
                        return FAILED
                    self.place(cell, value)
                    singles &= state[wanting]
                    outcome = CHANGED
        return outcome

    def locked_candidates(self) -> int:
        """A value with no place on one side of an overlap is in the shared cells, and so it has
        none on the other side.
        """
        state, table, outcome = self.state, self.on_sides, STABLE
        for value in range(self.values):
            row = self.row(value)
            if not self.has_shrunk(row, self.counts_at + 2 * value + 1):
                continue
            for column in range(self.row_size - self.overlaps_at):
                one = other = 0
                for run in range(self.runs):
                    entry = self.entry(row, column, run)
                    one |= table[entry]
                    other |= table[entry + 1]
                locked = (one ^ other) & state[row + self.overlaps_at + column]
                while locked:
                    sides = (64 * column + lowest(locked)) * self.width
                    locked &= locked - 1
                    for place in range(self.width):
                        state[row + place] &= ~self.side_cells[sides + place]
                    outcome = CHANGED
        return outcome

    def has_shrunk(self, row: int, noted: int) -> bool:
        """Keep just the row's open cells, and note their number. Is it less than was noted last?"""
        state, count = self.state, 0
        for column in range(self.width):
            state[row + column] &= state[column]
            count += popcount(state[row + column])
        before, state[noted] = state[noted], count
        return bool(count < before)

    def entry(self, row: int, column: int, run: int) -> int:
        """Where the layout's tables tell of the row's cells in one run of eight."""
        cells: int = self.state[row + (run >> 3)] >> 8 * (run & 7) & 255
        return 2 * (256 * (column * self.runs + run) + cells)

    def first_place(self, value: int, unit: int) -> int:
        """The first cell of the unit that the value's row lists, or -1."""
        row = self.row(value)
        for column in range(self.width):
            cells = self.state[row + column] & self.unit_cells[unit * self.width + column]
            if cells:
                return 64 * column + lowest(cells)
        return -1

    def choose(self) -> None:
        """Set `cell` and `value` to a guess. The board must be settled, and not solved."""
        self.best = -1
        self.choose_between_values()
        if self.best < 0:
            self.choose_between_places()
        if self.best < 0:
            self.choose_among_fewest()

    def choose_between_values(self) -> None:
        """Consider each cell that has just two candidates."""
        state = self.state
        for column in range(self.width):
            met = several = many = 0
            for value in range(self.values):
                cells = state[self.row(value) + column]
                many |= several & cells
                several |= met & cells
                met |= cells
            pairs = state[column] & ~many
            while pairs:
                cell = 64 * column + lowest(pairs)
                pairs &= pairs - 1
                left = self.candidates(cell)
                self.consider(cell, lowest(left), cell, lowest(left & (left - 1)))

    def choose_between_places(self) -> None:
        """Consider each value that has just two places in a unit."""
        state = self.state
        self.work += self.values * self.units * self.width
        for value in range(self.values):
            row = self.row(value)
            for unit in range(self.units):
                count = last = 0
                for column in range(self.width):
                    cells = state[row + column] & self.unit_cells[unit * self.width + column]
                    count += popcount(cells)
                    last = 64 * column + highest(cells) if cells else last
                if count == 2:
                    self.consider(self.first_place(value, unit), value, last, value)

    def choose_among_fewest(self) -> None:
        fewest = self.values + 1
        for cell in range(self.cells):
            if self.is_open(cell):
                left = self.candidates(cell)
                if popcount(left) < fewest:
                    fewest, self.cell, self.value = popcount(left), cell, lowest(left)

    def consider(self, cell: int, value: int, other_cell: int, other_value: int) -> None:
        """One of two placings must be made. Prefer those where both remove many candidates."""
        merit = (1 + self.rivals(cell, value)) * (1 + self.rivals(other_cell, other_value))
        if merit > self.best:
            self.best, self.cell, self.value = merit, cell, value

    def rivals(self, cell: int, value: int) -> int:
        """How many cells would lose the value if it were placed in this one."""
        count = 0
        for column in range(self.width):
            peers = ~self.spared[cell * self.row_size + column]
            count += popcount(self.state[self.row(value) + column] & peers)
        return count
