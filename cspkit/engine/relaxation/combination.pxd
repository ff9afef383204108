cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.relaxation.rows cimport Rows
from cspkit.engine.relaxation.simplex cimport Simplex
from cspkit.engine.store cimport *

cdef enum:
    COLUMN_BITS = 20


cdef class Combination(Propagator):
    cdef Rows rows
    cdef integer limit
    cdef bint bounds_cost
    cdef integer *coefficient
    cdef integer *rise
    cdef int *columns

    @cython.locals(times=integer, scaled=double, index=int)
    cdef void add_up(self, Simplex simplex) noexcept
    @cython.locals(slack=integer, noted=integer, column=int)
    cdef bint propagate(self, Store store) except -1
    cdef bint _confine(self, Store store, int column, integer steps) except -1
    cdef integer _note(self, Store store) except -1
    @cython.locals(start=integer, own=integer, spare=integer, count=int, term=integer, steps=integer)
    cdef int explain(self, Explanation why) except -1
    cdef inline integer _bound(self, Explanation why, int column, bint lower) noexcept
    cdef inline integer _root_bound(self, Explanation why, int column, bint lower) noexcept
    cdef int _state(self, Explanation why, int column, bint lower, integer steps) except -1
