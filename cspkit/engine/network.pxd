cimport cython

from cspkit.engine.clauses cimport Clauses
from cspkit.engine.clock cimport Clock
from cspkit.engine.explanation cimport Explanation
from cspkit.engine.links cimport Links
from cspkit.engine.machine cimport *
from cspkit.engine.precedences cimport Precedences
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Network:
    cdef list memory
    cdef readonly list propagators
    cdef readonly Store store
    cdef Links links
    cdef Precedences precedences
    cdef readonly Clauses clauses, nogoods, learnt
    cdef readonly Explanation why
    cdef public object checker
    cdef Clock clock
    cdef int count, culprit, source
    cdef integer ring
    cdef word idle
    cdef word *woken
    cdef word *flag
    cdef int *linked
    cdef bint thorough, heeds_nogoods, heeds_learnt
    cdef integer *watch_start
    cdef integer *head
    cdef integer *tail
    cdef int *watchers
    cdef int *rank
    cdef int *waiting
    cdef int *queues
    cdef int *misses
    cdef int *rest

    cpdef bint settle(self) except -1
    cpdef int reset(self) except -1
    cpdef int rest_at_root(self) except -1
    @cython.locals(key=integer, place=integer)
    cpdef bint propagate(self) except -1
    @cython.locals(watched=integer)
    cdef inline bint _is_followed(self, int variable, int events) noexcept
    cdef bint _follow(self, int variable, int events, word lost) except -1
    @cython.locals(start=int)
    cdef int explain(self, int entry, integer amount) except -1
    @cython.locals(entry=int, variable=int)
    cdef int explain_failure(self) except -1
    @cython.locals(narrow=bint)
    cdef int explain_all(self, int since) except -1
    cdef inline int _answer(self, int reason) except -1
    cdef inline void _wake(self, int number) noexcept
    cdef inline bint _run(self, int number) except -1
    cdef bint _run_if_useful(self, int number) except -1
    cdef inline int _spend(self, integer work) except -1
    cdef bint _abandon(self) noexcept
