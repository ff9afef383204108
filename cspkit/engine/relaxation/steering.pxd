cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.relaxation.relaxation cimport Relaxation
from cspkit.engine.relaxation.rows cimport Rows
from cspkit.engine.store cimport *

cdef enum:
    SMALL_SHARE = 32
    LARGE_SHARE = 4
    REWARD = 16
    WORTH = 64
    UNTESTED = 200

cdef integer NEVER


@cython.final
cdef class Steering:
    cdef object build
    cdef Network network
    cdef Store store
    cdef Clock clock
    cdef readonly Relaxation relaxation
    cdef readonly bint built, tight
    cdef bint running, promising
    cdef integer balance, trial, wait, unpaid, since, nodes, searched, level, usual
    cdef integer raised, closed, overtime, backjumps, checked
    cdef readonly integer runs

    cpdef bint pays(self) noexcept
    @cython.locals(consistent=bint, deeper=bint)
    cdef bint consult(self, bint at_root) except -1
    cdef bint advises(self) noexcept
    cdef bint _begin(self) except -1
    @cython.locals(consistent=bint)
    cdef bint _check_new_bound(self) except -1
    cdef void _measure_gap(self, Rows rows) noexcept
    @cython.locals(reward=integer, recent=integer)
    cdef void _settle(self, integer work, bint consistent) noexcept
