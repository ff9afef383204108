cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport *
from cspkit.engine.relaxation.rows cimport Rows

cpdef enum:
    SOLVED, IMPOSSIBLE, TOO_DEAR, UNFINISHED

cdef enum:
    CELLS = 1 << 23
    IDLE = 20

cdef double ZERO, PIVOT, TIE, BROKEN, DRIFT


@cython.final
cdef class Simplex:
    cdef list memory
    cdef Rows rows
    cdef Clock clock
    cdef int width, room, many
    cdef readonly int lines
    cdef readonly integer pivots
    cdef readonly double cost
    cdef bint stale
    cdef double *tableau
    cdef double *low
    cdef double *high
    cdef double *value
    cdef double *norm
    cdef double *reduced
    cdef double *multiplier
    cdef int *place
    cdef int *idle
    cdef int *basic
    cdef int *resting
    cdef int *places
    cdef int *candidates
    cdef int *used

    @cython.locals(reach=integer)
    cdef void start_afresh(self) noexcept
    cdef int solve(self, double dearest, integer until) except -1
    cdef inline double amount(self, int column) noexcept
    cdef bint fits(self) noexcept
    cdef void prove_cost(self) noexcept
    cdef void prove_line(self, int line, double sign) noexcept
    cdef inline void _use(self, int unknown, double multiplier) noexcept
    cdef inline void _rest(self, int place) noexcept
    cdef void _move(self, int place, double step) noexcept
    cdef int _most_broken(self) noexcept
    @cython.locals(filled=int, sign=double)
    cdef bint _mend(self, int line) except -1
    @cython.locals(count=int, left=int, chosen=int, ratio=double)
    cdef int _cheapest(self, int start, int filled, double sign, double excess) noexcept
    cdef void _pivot(self, int line, int entering, int filled) noexcept
    @cython.locals(added=bint, bulk=double)
    cdef bint _add_broken_rows(self) noexcept
    cdef void _add_line(self, int row, double total) noexcept
    cdef void _drop_idle_lines(self, int patience) noexcept
