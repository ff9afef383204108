cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Cumulative(Propagator):
    cdef int tasks, points
    cdef int *by_time
    cdef integer *time
    cdef integer *load
    cdef integer *earliest
    cdef integer *latest
    cdef integer *duration
    cdef integer *demand

    cdef bint propagate(self, Store store) except -1
    @cython.locals(points=int, place=int)
    cdef int _list_steps(self, Store store) noexcept
    @cython.locals(low=int, high=int, middle=int)
    cdef int _steps_by(self, integer time) noexcept
    @cython.locals(point=int)
    cdef bint _push(self, Store store, int task, integer capacity) except -1
