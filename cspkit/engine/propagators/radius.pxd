cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *

cdef enum:
    FALSE, TRUE, UNDECIDED, BLOCKED


cdef class Radius(Graph):
    cdef int most
    cdef int *status
    cdef int *out
    cdef int *back

    @cython.locals(root=int, spare=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(place=int, height=int, slot=int)
    cdef void _measure(self, int *distance, int start, int limit, bint through_false) noexcept
    @cython.locals(spare=int)
    cdef int explain(self, Explanation why) except -1
