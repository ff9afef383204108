cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Nogood:
    cdef Store store
    cdef Log log
    cdef list memory, by_entry
    cdef int room, size, touched
    cdef int *holder
    cdef int *state
    cdef int *history
    cdef int *at_level
    cdef integer *amount

    cdef int clear(self) except -1
    cdef int slot(self, int entry) noexcept
    cdef integer joined(self, int entry, integer one, integer other) noexcept
    @cython.locals(held=int, slot=int)
    cdef void add(self, int entry, integer amount) noexcept
    cdef void drop(self, int entry) noexcept
    cdef int latest(self, int before) noexcept


cdef enum:
    UNSEEN, HELD, DROPPED
