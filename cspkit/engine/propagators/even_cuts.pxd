cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *


cdef class EvenCuts(Graph):
    cdef int *odd

    @cython.locals(odd=int, undecided=int, node=int, place=int, slot=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(far=int, place=int, slot=int)
    cdef int explain(self, Explanation why) except -1
