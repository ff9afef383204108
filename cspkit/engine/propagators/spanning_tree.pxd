cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *

cdef enum:
    APART = -1
    CYCLE = -2


cdef class SpanningTree(Graph):
    cdef bint propagate(self, Store store) except -1
    cdef bint _refuse_cycles(self, Store store) except -1
    @cython.locals(node=int, place=int)
    cdef bint _keep_bridges(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1
