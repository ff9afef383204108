cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Links:
    cdef list memory
    cdef bint any_but_exclusions
    cdef integer *exclusion_start
    cdef integer *shift
    cdef integer *wide_start
    cdef integer *wide_difference
    cdef integer *implication_start
    cdef integer *arc_start
    cdef integer *arc_masks
    cdef int *target
    cdef int *hit_target
    cdef int *wide_target
    cdef int *implying
    cdef int *implied
    cdef int *arc_source
    cdef int *arc_target
    cdef int *arc_limit
    cdef word *pattern
    cdef word *hit_mask
    cdef word *premise
    cdef word *conclusion
    cdef word *supports

    cdef object _merge_exclusions(self, Store store, object rows)
    @cython.locals(hits=int, hit=int)
    cdef bint exclude(self, Store store, int source) except -1
    cdef bint revise(self, Store store, int source) except -1
    @cython.locals(supporters=word, row=integer)
    cdef int explain(self, Explanation why, int reason) except -1
