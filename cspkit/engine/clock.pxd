cimport cython

from cspkit.engine.machine cimport integer


@cython.final
cdef class Clock:
    cdef public object poll
    cdef public integer nodes, failures, checks, restarts, solutions, conflicts, learnt
    cdef integer credit, granted

    @cython.locals(credit=integer)
    cpdef int spend(self, integer work) except -1
    cpdef integer work(self) noexcept
