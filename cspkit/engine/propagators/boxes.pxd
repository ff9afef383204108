cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Boxes(Propagator):
    cdef int boxes
    cdef integer seen

    @cython.locals(box=int, other=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(freedom=word, part=int)
    cdef word _freedom(self, Store store, int box) noexcept
    cdef bint _separate(self, Store store, int one, int other) except -1
    cdef int _may_precede(self, Store store, int first, int second) noexcept
    cdef bint _precede(self, Store store, int first, int second) except -1
