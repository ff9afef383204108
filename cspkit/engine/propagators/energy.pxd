cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Energy(Propagator):
    cdef int tasks
    cdef integer opens, closes
    cdef int *order
    cdef integer *earliest
    cdef integer *deadline
    cdef integer *duration
    cdef integer *demand
    cdef integer *free
    cdef integer *before
    cdef integer *until

    @cython.locals(last=int, place=int, energy=integer)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(end=int, task=int, place=int, other=int, begins=integer, length=integer)
    cdef int _read(self, Store store) except -1
    @cython.locals(task=int, slack=integer)
    cdef int explain(self, Explanation why) except -1
    @cython.locals(ends=integer)
    cdef inline integer _inside(self, int task, integer earliest, integer latest) noexcept
