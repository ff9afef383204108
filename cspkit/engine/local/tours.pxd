cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport *


@cython.final
cdef class TourSearch:
    cdef list memory
    cdef Clock clock
    cdef int count, width, height
    cdef bint symmetric
    cdef word state
    cdef integer change
    cdef integer *costs
    cdef int *near
    cdef int *tour
    cdef int *place
    cdef int *best
    cdef int *spare
    cdef int *stack
    cdef int *stacked

    @cython.locals(shake=int, most=int, middle=int, end=int)
    cpdef list successors(self, int shakes)
    cdef int _random(self, int limit) noexcept
    cdef inline int _at(self, int place) noexcept
    cdef inline int _wrapped(self, int place) noexcept
    cdef inline integer _cost(self, int tail, int head) noexcept
    cdef inline void _wake(self, int node) noexcept
    cdef int _descend(self) except -1
    @cython.locals(gain=integer, closing=integer)
    cdef bint _try_swap(self, int node) noexcept
    cdef void _swap(self, int start, int middle, int end) noexcept
    cdef void _join(self, int tail, int head) noexcept
    cdef inline void _put(self, int place, int node) noexcept
    @cython.locals(gain=integer, first=int, last=int)
    cdef bint _try_reversal(self, int node, int way) noexcept
