cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Regular(Propagator):
    cdef integer moves, states, run
    cdef integer *value
    cdef integer *reached
    cdef integer *useful
    cdef int *source
    cdef int *target
    cdef int *accepts

    cdef bint propagate(self, Store store) except -1
    @cython.locals(dangerous=bint, allowed=bint, first=integer, end=integer)
    cdef int explain(self, Explanation why) except -1
    cdef bint _allowed(self, Explanation why, int position, integer value) noexcept
