cimport cython

from cspkit.engine.branching.brancher cimport Brancher
from cspkit.engine.clauses cimport END, LITERALS
from cspkit.engine.machine cimport *
from cspkit.engine.precedences cimport AFTER, BEFORE, SWITCH
from cspkit.engine.propagator cimport Propagator
from cspkit.engine.propagators.different cimport Permutation
from cspkit.engine.store cimport *

cdef enum:
    HORIZON = 2048
    GLANCE = 128
    BISECTED = 4096
    SURVEYED = 256

cdef enum:
    PLAIN, AT_RANDOM, NEAR_BEST, BY_STAKE, AMBITIOUS


cdef class WeightedDegree(Brancher):
    cdef list permutations
    cdef dict permutations_of
    cdef readonly object weights
    cdef int tactic, horizon
    cdef word state
    cdef bint seeded, shuffling, guided, improving
    cdef double *first_weight
    cdef double *weight
    cdef double *stake
    cdef integer *preferred_start
    cdef integer *preferred
    cdef integer *best
    cdef int *upwards

    cdef int reset(self, bint seeded, word seed) except -1
    cdef integer random(self, integer limit) noexcept
    cdef int restart(self, integer number) except -1
    cdef void remember(self) noexcept
    @cython.locals(share=double)
    cdef int blame(self, int decided) except -1
    cdef int pick_variable(self, int start, int end) except -1
    @cython.locals(best=double, score=double)
    cdef int most_urgent(self, int start, int end) noexcept
    cdef int pick_value(self) except -1
    cdef bint _choose_place(self, int tier) except -1
    cdef void choose_value(self, int variable) noexcept
