cimport cython

from cspkit.engine.branching.weighted_degree cimport WeightedDegree
from cspkit.engine.clock cimport Clock
from cspkit.engine.learning.activity cimport Activity
from cspkit.engine.learning.analysis cimport Analysis
from cspkit.engine.learning.choices cimport Choices
from cspkit.engine.learning.database cimport Database
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.relaxation.steering cimport Steering
from cspkit.engine.store cimport *

cdef enum:
    MARK, ENTRIES, NOTES, START, FRAME

cdef enum:
    FIRST_FORGETTING = 2000
    MORE_EACH_TIME = 200
    RUN = 50
    FROM_BELOW = 8
    SHAKE = 500


@cython.final
cdef class LearningSearch:
    cdef Network network
    cdef Store store
    cdef Log log
    cdef Clock clock
    cdef WeightedDegree brancher
    cdef Activity activity
    cdef Analysis analysis
    cdef readonly Choices choices
    cdef readonly Database database
    cdef public Steering steering
    cdef list memory
    cdef object buffer
    cdef public object schedule
    cdef readonly object core
    cdef int cost, room, assumed
    cdef integer *frames
    cdef integer *assumptions
    cdef integer forget_at, forgettings, restart_at, climb, tried, found_at, shake_at, shakes, runs, leap, probe
    cdef readonly integer conflicts, bound
    cdef public integer give_up_at, thorough_at, led_at
    cdef readonly double glue, depth
    cdef readonly bint paused
    cdef bint probing

    @cython.locals(fresh=cython.p_longlong, same=int, end=int)
    cpdef int assume(self, object literals) except -1
    @cython.locals(consistent=bint, overtime=integer, thorough=bint, at_root=bint, led=bint)
    cpdef bint advance(self, integer until) except -1
    cdef bint _assume(self) except -1
    cdef int _open_level(self) except -1
    cdef int _decide(self, int variable, int relation, integer value) except -1
    cpdef int backjump(self, int level) except -1
    @cython.locals(uip=int)
    cdef bint _learn(self) except -1
    @cython.locals(improving=bint)
    cdef int _restart(self) except -1
    cdef void _probe_from_below(self) noexcept


@cython.locals(size=integer, power=integer)
cdef integer luby(integer number) noexcept
