cimport cython

from cspkit.engine.branching.brancher cimport Brancher
from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.store cimport *

cdef enum:
    VARIABLE, RELATION, VALUE, MARK, START, REFUTED, FRAME
    FIRST_RUN = 50
    HARD = 1000
    CROWDED = 1 << 22
    SPARE = 1 << 15
    DEEPEST_PAUSE = 1000

cdef double GROWTH, ENDLESS


@cython.final
cdef class Search:
    cdef Network network
    cdef Brancher brancher
    cdef Store store
    cdef Clock clock
    cdef object buffer, schedule
    cdef integer *frames
    cdef int cost
    cdef integer room, nodes, failures, ambitions, restart_at, leap, bound
    cdef public integer pause_at, patience
    cdef readonly bint paused
    cdef public bint punctual
    cdef readonly integer depth, runs
    cdef double allowance, stretch
    cdef readonly bint found
    cdef bint exhausted, counting, plain, single_run, bounded
    cdef list memory, learnt
    cdef int *exact

    cpdef int start(self, bint seeded, word seed) except -1
    @cython.locals(anywhere=bint)
    cpdef bint advance(self) except -1
    cpdef int count(self) except -1
    cdef bint _count_last(self, int start) except -1
    cdef bint _decide(self, int variable, int relation, integer value, int start) except -1
    @cython.locals(possible=bint)
    cdef bint _try(self, int variable, int relation, integer value) except -1
    cdef bint _backtrack(self) except -1
    cdef bint _recover(self) except -1
    @cython.locals(room=integer)
    cdef list _refutations(self, bint whole)
    cdef bint _restart(self) except -1
    cdef bint _back_to_root(self, bint whole) except -1
    cdef int _allow(self) except -1
    cdef bint _begin_run(self, object nogoods) except -1
    cpdef bint set_aside(self) except -1
    cdef bint _leave_solution(self) except -1
    cdef bint _demand_better(self) except -1
    @cython.locals(rows=integer, width=integer)
    cpdef int solve_each(self, object givens, integer free, integer limit, object results) except -1
