cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


cdef class Different(Propagator):
    cdef object exempt
    cdef int *members
    cdef integer first, open

    @cython.locals(end=integer)
    cdef bint propagate(self, Store store) except -1


cdef class Permutation(Propagator):
    cdef int *shift
    cdef int pair_variable
    cdef integer pair_value
    cdef double pair_weight

    @cython.locals(once=word, twice=word, placed=word)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(once=word, twice=word, thrice=word)
    cdef bint find_pair(self, Store store, double *weight) noexcept


cdef class WidePermutation(Propagator):
    cdef integer *start
    cdef word *singles
    cdef word *placed
    cdef word *used
    cdef int width

    @cython.locals(once=word, twice=word)
    cdef bint propagate(self, Store store) except -1


cdef class Leftovers(Propagator):
    cdef int *members
    cdef int *lengths
    cdef int *shift
    cdef int pairs

    @cython.locals(one=word, other=word)
    cdef bint propagate(self, Store store) except -1
