cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.relaxation.rows cimport Rows
from cspkit.engine.relaxation.simplex cimport Simplex
from cspkit.engine.store cimport *

cdef enum:
    RELIABLE = 4

cdef double WHOLE


@cython.final
cdef class Advice:
    cdef list memory
    cdef Store store
    cdef Rows rows
    cdef Simplex simplex
    cdef int variable, relation, branch, cursor
    cdef integer value
    cdef double distance
    cdef double *rises
    cdef double *tries
    cdef double *penalty

    cdef void observe(self, double rise) noexcept
    @cython.locals(chosen=int, score=double)
    cdef bint choose(self) noexcept
    cdef bint _follow(self) noexcept
    @cython.locals(score=double, way=int)
    cdef double _score(self, int column) noexcept
    @cython.locals(way=int)
    cdef void _find_penalties(self, int line) noexcept
    @cython.locals(steps=integer)
    cdef inline integer _floor(self, int column) noexcept
    @cython.locals(up=bint)
    cdef void _split(self, int column) noexcept
