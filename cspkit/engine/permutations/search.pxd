cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport bit, integer, longs, word, words
from cspkit.engine.permutations.board cimport Board


@cython.final
cdef class Search:
    cdef readonly Board board
    cdef readonly Clock clock
    cdef list memory
    cdef word *copies
    cdef readonly integer waiting, found
    cdef integer origin, nodes, barren, patience
    cdef bint untried

    cpdef void begin(self) noexcept
    cpdef void assume(self, integer cell, integer value) noexcept
    cpdef void forbid(self, integer cell, integer value) noexcept
    cpdef bint advance(self) except -1
    cpdef int count(self, integer limit) except -1
    cdef bint settle(self) except -1
    cdef void guess(self) noexcept
    cdef void backtrack(self) noexcept
    cdef void save(self, integer number) noexcept
    cdef void restore(self, integer number) noexcept
    @cython.locals(rows=integer, width=integer)
    cpdef int solve_each(self, object givens, integer free, integer limit, object results) except -1
