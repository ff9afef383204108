cimport cython

from cspkit.engine.branching.by_value cimport ByValue
from cspkit.engine.branching.weighted_degree cimport WeightedDegree
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *

cdef enum:
    FIRST, MRV, MRV_DEGREE, DOM_WDEG, DEGREE, MOST_VALUES, SMALLEST, LARGEST, REGRET

cdef enum:
    MIN, MAX, MIDDLE, MEDIAN, RANDOM, SPLIT, REVERSE_SPLIT, RANDOM_SPLIT, INTERVAL
    NOT_MIN, NOT_MAX, NOT_MEDIAN, NOT_RANDOM


cdef class Directed(WeightedDegree):
    cdef ByValue by_value
    cdef int *select_of
    cdef int *order_of
    cdef integer *constraints

    @cython.locals(place=int, busier=bint)
    cdef int pick_variable(self, int start, int end) except -1
    cdef integer _merit(self, int select, int variable) noexcept
    @cython.locals(place=integer)
    cdef int pick_value(self) except -1
    cdef integer _rank(self, int variable, int order) noexcept
    @cython.locals(upper=bint)
    cdef void _split(self, int variable, int order) noexcept
