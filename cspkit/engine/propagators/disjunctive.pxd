cimport cython

from cspkit.engine.explanation cimport Explanation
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
    @cython.locals(first=int, place=int, beyond=int, middle=int)
    cdef bint _wait(self, Store store, integer task, int backwards) except -1
    cdef int explain(self, Explanation why) except -1


@cython.locals(time=integer)
cdef int could_not_precede(Explanation why, int start, int duration, int following) except -1
cdef int pushed_apart(Explanation why, int start, int duration, int following) except -1
