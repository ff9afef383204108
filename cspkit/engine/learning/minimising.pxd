cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.learning.nogood cimport HELD, Nogood
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.propagator cimport Propagator
from cspkit.engine.store cimport *

cdef enum:
    DEEPEST = 24
    LONGEST = 16


@cython.final
cdef class Minimiser:
    cdef Network network
    cdef Nogood nogood
    cdef Explanation why
    cdef Log log
    cdef list memory, by_entry
    cdef int room
    cdef integer run
    cdef int *short_reasons
    cdef integer *verdict
    cdef integer *proved

    cdef int minimise(self, int keep) except -1
    @cython.locals(start=int, place=int, follows=bint)
    cdef bint _follows(self, int entry, integer amount, int depth) except -1
    @cython.locals(held=int)
    cdef inline bint _implied(self, int entry, integer amount, int before, int depth) except -1
