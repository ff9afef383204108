cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *


cdef class Loop(Graph):
    cdef bint changed
    cdef int listed
    cdef integer partner, paths
    cdef int *tips

    @cython.locals(closed=bint, edge=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(paths=integer, closed=bint)
    cdef bint _extend_paths(self, Store store) except -1
    cdef int _partner(self, Store store, int node) noexcept
    @cython.locals(waiting=int, slot=int)
    cdef bint _keep_paths_open(self, Store store) except -1
    @cython.locals(node=int, place=int, slot=int)
    cdef bint _keep_to_block(self, Store store, int anchor) except -1
    @cython.locals(witness=int, far=int, earliest=int, end=int)
    cdef int explain(self, Explanation why) except -1
