cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.learning.activity cimport Activity
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.relaxation.combination cimport Combination
from cspkit.engine.relaxation.rows cimport Rows
from cspkit.engine.relaxation.simplex cimport *
from cspkit.engine.store cimport *

cdef enum:
    SHARE = 32
    TIGHT_SHARE = 4
    TIGHT = 9
    REWARD = 16
    WORTH = 32

cdef integer NEVER
cdef double WHOLE


@cython.final
cdef class Steering:
    cdef list memory
    cdef object build
    cdef Network network
    cdef Store store
    cdef Clock clock
    cdef readonly Rows rows
    cdef readonly Simplex simplex
    cdef Combination combination
    cdef readonly bint built, leading, tight
    cdef bint solved, running, promising
    cdef int number, variable, relation, branch
    cdef public int mode
    cdef integer value, balance, trial, wait, searched, since, usual, nodes, search_work, grant, raised, closed
    cdef readonly integer runs, failures, spent
    cdef double gains, trials, distance
    cdef double *gain
    cdef double *tries

    @cython.locals(consistent=bint)
    cdef bint consult(self, bint at_root) except -1
    cdef void _account(self, integer work, bint consistent) noexcept
    cdef bint _begin(self) except -1
    cdef bint _run(self, bint at_root, integer until) except -1
    @cython.locals(chosen=int, up=bint, score=double)
    cdef bint advise(self, Activity activity) noexcept
    cdef inline double _gain(self, int branch) noexcept
    cdef inline integer _floor(self, int column) noexcept
    cdef void _split(self, int column, integer floor, bint up) noexcept
