cimport cython

from cspkit.engine.backtracking.checks cimport Checks
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport Store

cdef enum:
    FIRST, FEWEST_VALUES, THEN_DEGREE, WEIGHTED
    DONE = 1 << 30


@cython.final
cdef class Ranking:
    cdef list memory
    cdef Checks checks
    cdef Store store
    cdef int rule, count
    cdef integer seen
    cdef int *own_tier
    cdef int *place
    cdef int *tier
    cdef int *winner
    cdef double *score
    cdef double *degree

    @cython.locals(match=int)
    cdef int best(self) except -1
    cdef void before_undo(self, integer mark) noexcept
    cdef void _note_trail(self, integer start, integer end) noexcept
    cdef inline void _measure(self, int variable) noexcept
    cdef inline bint _play(self, int match) noexcept
    cdef inline bint _beats(self, int one, int other) noexcept
