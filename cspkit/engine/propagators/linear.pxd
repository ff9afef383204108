cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.element cimport equate
from cspkit.engine.store cimport *

cdef enum:
    EXACT_TERMS = 3
    EXACT_WIDTH = 12
    BY_VALUE = 1


cdef class Linear(Propagator):
    cdef integer *coefficient
    cdef integer *rise
    cdef int *open
    cdef word *reachable
    cdef int terms, positives, switch, holds_at, open_terms, last, plus, minus
    cdef integer constant, least, most, widest, needed
    cdef bint equation, moved

    cdef bint propagate(self, Store store) except -1
    @cython.locals(least=integer, most=integer, widest=integer, open_terms=int)
    cdef inline void _measure(self, Store store) noexcept
    @cython.locals(size=integer, up=integer, down=integer)
    cdef bint _tighten(self, Store store, integer floor, integer ceiling) except -1
    cdef inline bint _find_difference(self, Store store) noexcept
    cdef bint _match_difference(self, Store store) except -1
    cdef bint _decide(self, Store store) except -1
    cdef bint _avoid(self, Store store) except -1
    @cython.locals(size=integer, rising=bint)
    cdef bint _solve_for_last(self, Store store) noexcept
    @cython.locals(sums=word, kept=word, earlier=word, place=int, count=int)
    cdef bint _keep_reachable(self, Store store) except -1
    cdef inline integer _start(self, Store store, int term) noexcept
    @cython.locals(size=integer)
    cdef inline word _near_values(self, Store store, int term, integer slack) noexcept
    cdef inline integer _excess(self, int term, int position) noexcept
    cdef bint _keep_near(self, Store store, int term, word kept) except -1
    cdef bint _equate_by_bounds_first(self, Store store) except -1
    @cython.locals(least=integer, holds=bint, too_small=bint)
    cdef int explain(self, Explanation why) except -1
    @cython.locals(spare=integer, rise=integer, size=integer)
    cdef int _explain_excess(self, Explanation why, int sign, integer limit) except -1
    @cython.locals(own=integer, values=word, partner=int, others=int)
    cdef int _explain_values(self, Explanation why) except -1
