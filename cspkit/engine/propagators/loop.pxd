cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.graph cimport *
from cspkit.engine.store cimport *


cdef class Loop(Graph):
    cdef bint changed
    cdef int *degree
    cdef int *beside

    @cython.locals(chosen=int, anchor=int, edge=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(before=int, node=int, length=int, slot=int)
    cdef bint _keep_paths_open(self, Store store, int chosen) except -1
    @cython.locals(node=int, place=int, slot=int)
    cdef bint _keep_to_block(self, Store store, int anchor) except -1
    @cython.locals(witness=int, far=int, earliest=int, end=int)
    cdef int explain(self, Explanation why) except -1
