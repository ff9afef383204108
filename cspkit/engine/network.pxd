cimport cython

from cspkit.engine.clauses cimport Clauses
from cspkit.engine.clock cimport Clock
from cspkit.engine.links cimport Links
from cspkit.engine.machine cimport *
from cspkit.engine.precedences cimport Precedences
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *

cdef enum:
    LINK = -1
    CLAUSE = -2
    NOGOOD = -3
    PRECEDENCE = -4


@cython.final
cdef class Network:
    cdef list memory
    cdef readonly list propagators
    cdef readonly Store store
    cdef Links links
    cdef Precedences precedences
    cdef Clauses clauses, nogoods
    cdef Clock clock
    cdef int count, culprit, source
    cdef integer ring
    cdef bint thorough, vigilant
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
    @cython.locals(end=integer, place=integer)
    cpdef bint propagate(self) except -1
    cdef inline bint _follow(self, int variable, int events) except -1
    cdef inline void _wake(self, int number) noexcept
    cdef inline bint _run(self, int number) except -1
    cdef bint _run_if_useful(self, int number) except -1
    cdef inline int _spend(self, integer work) except -1
    cdef bint _abandon(self) noexcept
