cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *

cdef enum:
    START, COUNT, ROOM, LIST

cdef enum:
    HEAD, BLOCKER, OWN, WATCH


@cython.final
cdef class Watches:
    cdef Store store
    cdef list memory
    cdef object list_buffer, pool_buffer
    cdef integer listed, list_room, used, room
    cdef integer *first
    cdef integer *pool
    cdef int *lists
    cdef word *watched
    cdef word *awaited

    cdef int clear(self) except -1
    @cython.locals(parts=integer)
    cdef int _open(self, int variable) except -1
    @cython.locals(place=integer)
    cdef int _widen(self, integer at) except -1
    @cython.locals(place=integer)
    cdef int add(
        self, int variable, int part, bint fixing, integer head, integer blocker, integer own
    ) except -1
