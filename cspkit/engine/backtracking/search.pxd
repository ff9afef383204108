cimport cython

from cspkit.engine.backtracking.checks cimport Checks
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.backtracking.ranking cimport FIRST, WEIGHTED, Ranking
from cspkit.engine.store cimport Store

cdef enum:
    NONE, FORWARD_CHECKING, ARC_CONSISTENCY


@cython.final
cdef class Backtracking:
    cdef list memory, tier_at, in_turn, untried
    cdef object pick, order
    cdef Network network
    cdef Checks checks
    cdef Ranking ranking
    cdef Store store
    cdef int inference, select, cost, length, projected
    cdef bint found
    cdef integer bound
    cdef int *variable
    cdef integer *mark

    cpdef bint advance(self) except -1
    cdef int _retreat(self) except -1
    @cython.locals(value=integer)
    cdef bint _try_next(self, int depth) except -1
    cdef bint _infer(self, int variable) except -1
    cdef int _select(self, int depth) except -1
