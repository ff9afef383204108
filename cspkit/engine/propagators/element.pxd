cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *

cdef enum:
    LOGGED_VALUES = 64
    CHOSEN = -1
    OFFERED = -2


cdef bint is_listable(Store store, int variable) noexcept
cdef bint follow(Store store, int target, int source, integer offset) except -1
cdef bint equate(Store store, int left, int right, integer offset) except -1
cdef int explain_following(Explanation why, int source, integer offset) except -1
cdef bint meets(Store store, int one, int other) noexcept


cdef class Equal(Propagator):
    cdef integer offset

    cdef bint propagate(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1


cdef class Member(Propagator):
    cdef integer *edges
    cdef int stretches, holds_at

    cdef bint propagate(self, Store store) except -1
    cdef bint _reaches(self, Store store, int variable, int stretch) noexcept
    cdef bint _clear(self, Store store, int variable, integer start, integer end) except -1
    cdef int explain(self, Explanation why) except -1


cdef class Lookup(Propagator):
    cdef integer *values
    cdef word *seen

    cdef bint propagate(self, Store store) except -1
    @cython.locals(places=word, place=integer)
    cdef int explain(self, Explanation why) except -1


cdef class Select(Propagator):
    @cython.locals(offered=word)
    cdef bint propagate(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1
    cdef bint _agrees(self, Explanation why, int choice) noexcept
    cdef int _explain_apart(self, Explanation why, int one, int other) except -1


cdef class Inverse(Propagator):
    @cython.locals(own=int, opposite=int)
    cdef bint propagate(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1
