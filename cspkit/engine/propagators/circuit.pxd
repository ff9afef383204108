cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *

cdef word at_root(Explanation why, int variable, integer start) noexcept
@cython.locals(place=integer)
cdef int lacked(Explanation why, int variable, word *masks, integer first) except -1


cdef class Circuit(Propagator):
    cdef bint optional
    cdef int words
    cdef int *entered
    cdef int *stack
    cdef word *outside

    @cython.locals(loops=int)
    cdef bint propagate(self, Store store) except -1
    cdef bint _is_needed(self, Store store, int node) noexcept
    cdef void _begin_set(self) noexcept
    cdef bint _is_outside(self, int node) noexcept
    @cython.locals(place=integer, fresh=word, noted=bint, height=int, reached=int)
    cdef bint _connect(self, Store store, int anchor) except -1
    cdef bint _keep_paths_open(self, Store store, integer needed) except -1
    @cython.locals(end=integer)
    cdef int explain(self, Explanation why) except -1
    cdef int _name_toured(self, Explanation why, bint outside) except -1
