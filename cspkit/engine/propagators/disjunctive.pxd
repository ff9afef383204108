cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Disjunctive(Propagator):
    cdef int tasks
    cdef integer *earliest
    cdef integer *latest
    cdef integer *duration
    cdef int *by_latest
    cdef int *last
    cdef int *runner_up

    @cython.locals(duration=integer)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(last=int, runner_up=int)
    cdef int _sort(self, Store store, int first) except -1
    cdef inline integer _end(self, int task) noexcept
    @cython.locals(place=int, beyond=int, middle=int)
    cdef integer _wait(self, Store store, int task, int first) noexcept
