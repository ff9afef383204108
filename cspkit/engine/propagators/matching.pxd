cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class HallIntervals(Propagator):
    cdef integer *offset
    cdef integer *low
    cdef integer *high
    cdef int *by_high
    cdef bint repeats

    @cython.locals(within=int, unfixed=int, inside=integer)
    cdef bint propagate(self, Store store) except -1
    cdef bint _keep_out(self, Store store, integer start, integer end) except -1
    cdef int _note(self, Store store, integer start, integer end) except -1
    @cython.locals(wanted=integer)
    cdef int explain(self, Explanation why) except -1


cdef class Matching(Propagator):
    cdef int width
    cdef bint repeats
    cdef integer *start
    cdef word *domains
    cdef word *seen
    cdef word *group
    cdef int *value_of
    cdef int *owner
    cdef int *last_owner
    cdef int *parent
    cdef int *frontier
    cdef int *pending

    cdef bint propagate(self, Store store) except -1
    cdef int _explore(self, int root) noexcept
    cdef bint _augment(self, int root) noexcept
    @cython.locals(place=int)
    cdef int _settle(self, Store store, int left, bint among_seen) except -2
    cdef inline bint _touches(self, int member) noexcept
    @cython.locals(head=int, tail=int, first=int, owner=cython.p_int)
    cdef int explain(self, Explanation why) except -1
    cdef int _reach(self, int *owner, int column, word values, int tail) noexcept
