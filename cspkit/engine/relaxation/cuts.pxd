cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.relaxation.rows cimport Rows
from cspkit.engine.relaxation.simplex cimport Simplex

cdef enum:
    AMOUNTS = 8
    TRIED = 8

cdef double DEEP

cdef integer rounded(integer number, integer divisor, integer rest) noexcept


@cython.final
cdef class Cutter:
    cdef list memory
    cdef Rows rows
    cdef Simplex simplex
    cdef readonly int given
    cdef int first, length
    cdef integer limit, divisor
    cdef double depth
    cdef integer *weight
    cdef integer *direction
    cdef double *distance

    @cython.locals(amounts=int)
    cdef bint _can_round(self, int row) noexcept
    @cython.locals(large=int)
    cdef void _keep_clique(self, int row) noexcept
    @cython.locals(sign=int)
    cdef bint cut(self) noexcept
    @cython.locals(tried=int)
    cdef void _cut(self, int row, int sign, bint nearest) noexcept
    @cython.locals(from_above=bint)
    cdef void _measure(self, int row, int sign, bint nearest) noexcept
    @cython.locals(excess=double, norm=double)
    cdef void _try(self, integer divisor) noexcept
    @cython.locals(least=integer)
    cdef void _keep(self) noexcept
