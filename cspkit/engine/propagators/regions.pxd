cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *

cdef enum:
    INSIDE, AGREED, GROWN, PARTED, UNLIKE, TOO_BIG, ENCLOSED, CRAMPED, EXIT


cdef class Regions(Graph):
    cdef int found
    cdef bint choosy
    cdef public bint thorough
    cdef int *sized
    cdef int *area
    cdef int *length
    cdef int *floor
    cdef int *ceiling
    cdef int *wall
    cdef int *room
    cdef integer *walled
    cdef integer *tried

    @cython.locals(place=int, node=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(floor=int, ceiling=int, place=int)
    cdef void _gather(self, Store store, int root) noexcept
    @cython.locals(place=int, slot=int)
    cdef void _widen(self, Store store) noexcept
    cdef int _because(self, Store store, int rule, int one, integer other, int edge) except -1
    @cython.locals(end=int, floor=int, ceiling=int, place=int)
    cdef bint _agree(self, Store store, int start) except -1
    @cython.locals(end=int, exits=int, place=int, slot=int)
    cdef bint _check_edges(self, Store store, int start) except -1
    @cython.locals(most=integer)
    cdef bint _are_apart(self, Store store, int piece, int beyond, int edge) except -1
    @cython.locals(fixed=bint, place=int, slot=int)
    cdef bint _find_room(self, Store store, int start) except -1
    @cython.locals(place=int, slot=int)
    cdef bint _has_room(self, Store store, int seed, integer wanted, bint exactly, int barred) noexcept
    @cython.locals(barred=int)
    cdef int explain(self, Explanation why) except -1
    @cython.locals(place=integer)
    cdef int _state_piece(self, Explanation why, int seed, integer count, int assumed) except -1
    @cython.locals(start=integer, place=integer, slot=int)
    cdef int _state_room(self, Explanation why, integer wanted, bint exactly, int barred) except -1
