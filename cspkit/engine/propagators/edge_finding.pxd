cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *

cdef enum:
    OVERLOAD, EDGE, PREDECESSORS

cdef enum:
    LONGEST_SPELL = 200


cdef class EdgeFinding(Propagator):
    cdef int tasks, backwards
    cdef bint paired
    cdef int *orders
    cdef int *by_earliest
    cdef int *task
    cdef int *members
    cdef integer *duration
    cdef integer *earliest
    cdef integer *deadline
    cdef integer *pushed

    @cython.locals(backwards=int, first=int, end=int, finish=integer)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(end=int, place=int, offset=int, time=integer, task=int)
    cdef inline int _sort(self, Store store) except -1
    @cython.locals(last=int, place=int, total=integer, done=integer, reach=integer, own=integer)
    cdef inline bint _find_edges(self, Store store, int first, int end, integer finish) except -1
    @cython.locals(place=int, other=int, total=integer, done=integer, since=integer, ends=integer, before=bint)
    cdef inline bint _follow_predecessors(self, Store store, int first, int end) except -1
    cdef inline int _order(self, int one, int other) noexcept
    cdef inline bint _push(self, Store store, int place, integer time) except -1
    cdef inline int _because(self, Store store, int rule, integer task, integer since, integer opens, integer closes) except -1
    @cython.locals(rule=int, task=int, other=int, count=int, place=int, total=integer, pushing=integer, slack=integer, bound=integer, pushes=bint)
    cdef int explain(self, Explanation why) except -1
    @cython.locals(other=int, count=int, place=int, total=integer, ends=integer, before=bint)
    cdef inline int _explain_wait(self, Explanation why, int task, integer since, integer bound) except -1
    cdef inline integer _length(self, Explanation why, int task) noexcept
    cdef inline integer _earliest(self, Explanation why, int task) noexcept
    cdef inline integer _latest(self, Explanation why, int task) noexcept
    cdef inline int _not_before(self, Explanation why, int task, integer time) except -1
    cdef inline int _not_after(self, Explanation why, int task, integer time) except -1
