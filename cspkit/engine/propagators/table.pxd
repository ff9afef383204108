cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Table(Propagator):
    cdef int columns, index
    cdef bint wildcards
    cdef integer rows, width, live, nonzero_count, slots_left, known_size
    cdef integer *value
    cdef word *masks
    cdef word *scratch
    cdef word *doomed
    cdef int *first_slot
    cdef int *slots
    cdef int *residue
    cdef int *nonzero

    cdef bint propagate(self, Store store) except -1
    @cython.locals(before=int, end=int, place=int, visited=int, listed=int, by_loss=bint)
    cdef int _drop_rows(self, Store store, int column) except -1
    cdef int _follow_index(self, Store store) except -1
    @cython.locals(before=int, count=int, place=int)
    cdef int _intersect(self, Store store, bint complement) except -1
    @cython.locals(before=int, end=int, place=int)
    cdef bint _drop_values(self, Store store, int column) except -1
    cdef inline bint _supported(self, Store store, int slot) noexcept
    cdef bint _narrow_index(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1
    cdef int _account(self, Explanation why, int column, bint stating) except -1
