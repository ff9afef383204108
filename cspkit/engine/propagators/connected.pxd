cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *


cdef class Connected(Graph):
    cdef int *needed

    @cython.locals(root=int, place=int, node=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(near=int, far=int, near_since=int, far_since=int)
    cdef int explain(self, Explanation why) except -1
