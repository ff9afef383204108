cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef bint bound_magnitude(Store store, int variable, integer least, integer most) except -1


cdef class Times(Propagator):
    cdef bint propagate(self, Store store) except -1
    cdef bint _divide(self, Store store, int factor, int other, int result) except -1
    cdef bint _root(self, Store store, int factor, int square) except -1
    cdef int explain(self, Explanation why) except -1


cdef class Magnitude(Propagator):
    cdef bint propagate(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1


cdef class Greatest(Propagator):
    cdef int sign, last
    cdef integer *offset

    @cython.locals(near=cython.p_longlong, far=cython.p_longlong, able=int, place=int)
    cdef bint propagate(self, Store store) except -1
    cdef inline bint _clamp(self, Store store, int place, integer least, integer most) except -1
    @cython.locals(upwards=bint, place=int)
    cdef int explain(self, Explanation why) except -1
    cdef integer _least(self, Explanation why, int place) noexcept
    cdef int _reaches(self, Explanation why, int place, integer bound) except -1
    cdef int _stays_under(self, Explanation why, int place, integer bound) except -1
