cimport cython

from cspkit.engine.branching.weighted_degree cimport WeightedDegree
from cspkit.engine.learning.activity cimport Activity
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Choices:
    cdef list memory
    cdef Store store
    cdef Activity activity
    cdef WeightedDegree brancher
    cdef int variable, relation, halved, start, farthest
    cdef public int directed
    cdef integer value
    cdef public bint guided
    cdef integer *phase
    cdef integer *best
    cdef int *phased

    cpdef int suggest(self, int variable, integer value) except -1
    @cython.locals(rows=cython.p_longlong, count=int, row=int)
    cpdef int lean(self, object literals) except -1
    @cython.locals(rows=cython.p_longlong, count=int, row=int)
    cpdef int wish(self, object literals) except -1
    cdef int start_afresh(self) except -1
    @cython.locals(fixed=bint)
    cdef void reached(self, int entries) noexcept
    @cython.locals(entry=int)
    cdef void save_phases(self, int since) noexcept
    @cython.locals(atom=int)
    cdef bint choose(self) except -1
    @cython.locals(known=bint, target=integer)
    cdef void _answer(self, int atom) noexcept
    cdef void _halve(self) noexcept
