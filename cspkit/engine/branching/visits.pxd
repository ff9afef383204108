cimport cython

from cspkit.engine.branching.weighted_degree cimport AT_RANDOM, WeightedDegree
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


cdef class Visits(WeightedDegree):
    cdef int nodes, node
    cdef int *successors

    @cython.locals(best=double, urgency=double, node=int)
    cdef int pick_variable(self, int start, int end) except -1
    @cython.locals(left_out=bint)
    cdef int pick_value(self) except -1
