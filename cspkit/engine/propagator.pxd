from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *

cpdef enum:
    CHEAP, COSTLY, OPTIONAL


cdef class Propagator:
    cdef list memory
    cdef readonly list scope
    cdef int *variables
    cdef int count
    cdef public int event, rank
    cdef bint idempotent
    cdef public integer work

    cdef bint propagate(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1
