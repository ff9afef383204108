cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Callback(Propagator):
    cdef object function, prune
    cdef dict residues
    cdef double effort
    cdef integer entailed

    cdef bint propagate(self, Store store) except -1
    cdef bint _call(self, Store store, tuple values) except -1
    cdef bint _revise(self, Store store, int place, bint wanted) except -1
    cdef bint _shave(self, Store store, int place) except -1
    cdef bint _still_possible(self, Store store, tuple values) except -1
    cdef bint _ask(self, Store store) except -1
