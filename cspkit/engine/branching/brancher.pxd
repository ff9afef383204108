cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.store cimport *


cdef class Brancher:
    cdef list memory
    cdef Network network
    cdef Store store
    cdef int length, projected_end, variable, relation
    cdef integer value
    cdef bint ambitious
    cdef int *order
    cdef int *tier_of

    @cython.locals(place=int, variable=int, end=int)
    cpdef int plan(self, object tiers, int projected) except -1
    cdef int choose(self, int start) except -2
    cdef int pick_variable(self, int start, int end) except -1
    cdef int pick_value(self) except -1
    cdef int reset(self, bint seeded, word seed) except -1
    cdef int restart(self, integer number) except -1
    cdef int blame(self, int decided) except -1
    cdef void remember(self) noexcept
