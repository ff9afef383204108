cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Filling(Propagator):
    cdef integer capacity, surplus, opens, closes
    cdef int *by_time
    cdef integer *time
    cdef integer *duration
    cdef integer *demand

    @cython.locals(place=int, begin=integer, end=integer, spare=integer)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(end=int, place=int, time=integer)
    cdef int _sort(self, Store store) except -1
    @cython.locals(task=int)
    cdef bint _cover(self, Store store, integer begin, integer end, integer spare) except -1
    cdef inline int _because(self, Store store, int task, integer time) noexcept
    @cython.locals(task=int, other=int, surplus=integer)
    cdef int explain(self, Explanation why) except -1
