cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Rows:
    cdef list memory
    cdef readonly int width, count, room
    cdef int term_room
    cdef int *variable
    cdef int *is_truth
    cdef integer *value
    cdef integer *first_low
    cdef integer *first_high
    cdef integer *low
    cdef integer *high
    cdef int *start
    cdef int *column
    cdef integer *coefficient
    cdef integer *floor
    cdef integer *ceiling
    cdef double *unit
    cdef double *scale
    cdef double *magnitude

    @cython.locals(largest=double, size=integer, magnitude=double)
    cdef void close(self, int end, integer floor, integer ceiling) noexcept
    @cython.locals(wider=bint)
    cdef bint read(self, Store store) noexcept
    cdef inline void read_one(self, Store store, int column) noexcept
