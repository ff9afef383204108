cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *

cdef enum:
    BEFORE, GAP, AFTER, SWITCH, HOLDS_AT, ROW


@cython.final
cdef class Precedences:
    cdef list memory
    cdef integer longest, gap
    cdef int before, after
    cdef integer *start
    cdef integer *cells
    cdef integer *given
    cdef integer *epoch
    cdef integer *chain
    cdef integer *through

    @cython.locals(number=integer, row=integer, gap=integer, before=int, after=int, switch=int)
    cdef bint revise(self, Store store, int variable) except -1
    @cython.locals(length=integer)
    cdef inline bint _delay(self, Store store, int before, integer gap, int after) except -1
    cdef inline void _orient(self, Store store, integer row) noexcept
    @cython.locals(total=integer, variable=int)
    cdef bint _closes_cycle(self, Store store, int after, integer length) noexcept
    @cython.locals(variable=int, switch=int, earliest=integer)
    cdef int explain(self, Explanation why) except -1
