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
    cdef int explain(self, Explanation why) except -1


cdef class Permutation(Propagator):
    cdef int *shift
    cdef int pair_variable
    cdef integer pair_value
    cdef double pair_weight

    @cython.locals(once=word, twice=word, placed=word)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(once=word, twice=word, thrice=word)
    cdef bint find_pair(self, Store store, double *weight) noexcept
    @cython.locals(used=word, lacked=word)
    cdef int explain(self, Explanation why) except -1


cdef class WidePermutation(Propagator):
    cdef integer *start
    cdef word *singles
    cdef word *placed
    cdef word *used
    cdef int width
    cdef bint spare

    @cython.locals(once=word, twice=word)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(unused=word, single=word)
    cdef int explain(self, Explanation why) except -1


cdef class Leftovers(Propagator):
    cdef int *members
    cdef int *lengths
    cdef int *starts
    cdef int *shift
    cdef int pairs

    @cython.locals(one=word, other=word)
    cdef bint propagate(self, Store store) except -1
    cdef int explain(self, Explanation why) except -1
