cimport cython

from cspkit.engine.machine cimport below, bit, highest, integer, ints, lowest, popcount, word, words

cdef enum:
    FAILED = -1
    STABLE = 0
    CHANGED = 1


@cython.final
cdef class Board:
    cdef list memory
    cdef object values_placed
    cdef readonly int cells, values, frame_size
    cdef int units, overlaps, width, runs, overlaps_at, row_size, counts_at
    cdef int work, best, cell, value
    cdef word *spared
    cdef word *unit_cells
    cdef word *side_cells
    cdef word *in_units
    cdef word *on_sides
    cdef word *state
    cdef int *placed

    cdef void clear(self) noexcept
    cdef inline integer row(self, integer value) noexcept
    cdef bint is_open(self, integer cell) noexcept
    @cython.locals(found=word, value=integer)
    cdef inline word candidates(self, integer cell) noexcept
    @cython.locals(column=integer)
    cdef inline void place(self, integer cell, integer value) noexcept
    cpdef bint assign(self, integer cell, integer value) noexcept
    cpdef bint remove(self, integer cell, integer value) noexcept
    @cython.locals(left=word)
    cdef bint solved(self) noexcept
    @cython.locals(outcome=int)
    cdef bint settle(self) noexcept
    @cython.locals(outcome=int, met=word, several=word, column=integer, value=integer)
    cdef int naked_singles(self) noexcept
    @cython.locals(outcome=int, met=word, several=word, column=integer, value=integer, run=integer)
    cdef int hidden_singles(self) noexcept
    @cython.locals(outcome=int, one=word, other=word, column=integer, value=integer, run=integer)
    cdef int locked_candidates(self) noexcept
    @cython.locals(count=word, column=integer)
    cdef inline bint has_shrunk(self, integer row, integer noted) noexcept
    cdef inline integer entry(self, integer row, integer column, integer run) noexcept
    cdef inline integer first_place(self, integer value, integer unit) noexcept
    cdef void choose(self) noexcept
    @cython.locals(met=word, several=word, many=word, column=integer, value=integer)
    cdef void choose_between_values(self) noexcept
    @cython.locals(count=int, last=integer)
    cdef void choose_between_places(self) noexcept
    cdef void choose_among_fewest(self) noexcept
    cdef inline void consider(
        self, integer cell, integer value, integer other_cell, integer other_value
    ) noexcept
    @cython.locals(count=int)
    cdef inline int rivals(self, integer cell, integer value) noexcept
