cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Regular(Propagator):
    cdef integer letters, states, run, live, known_size
    cdef integer *alphabet
    cdef integer *first
    cdef integer *marked
    cdef integer *reached
    cdef integer *flag
    cdef int *letter
    cdef int *source
    cdef int *target
    cdef int *moves
    cdef int *shrunk

    @cython.locals(state=integer, move=integer, place=integer, layer=integer)
    cdef int _unroll(self, Store store, integer length, object accepting) except -1
    @cython.locals(spreading=bint, changed=bint, position=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(live=integer, place=integer)
    cdef inline void _mark(self, Store store, int position, int *part, integer *marks) noexcept
    @cython.locals(before=integer, end=integer, place=integer)
    cdef inline int _keep(self, Store store, int position, int *part, integer *marks) except -1
    cdef bint _drop_values(self, Store store, int position) except -1
    @cython.locals(here=integer, there=integer, position=int, layer=integer)
    cdef int explain(self, Explanation why) except -1
    cdef bint _allowed(self, Explanation why, int position, integer value) noexcept
