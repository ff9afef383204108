cimport cython

from cspkit.engine.branching.weighted_degree cimport PLAIN, WeightedDegree
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


cdef class Packing(WeightedDegree):
    cdef int listed
    cdef bint placing
    cdef int *starts

    @cython.locals(chosen=int, place=int)
    cdef int pick_variable(self, int start, int end) except -1
    cdef int pick_value(self) except -1
