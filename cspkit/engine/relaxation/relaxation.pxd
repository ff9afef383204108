cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.relaxation.advice cimport Advice
from cspkit.engine.relaxation.combination cimport Combination
from cspkit.engine.relaxation.cuts cimport Cutter
from cspkit.engine.relaxation.rows cimport Rows
from cspkit.engine.relaxation.simplex cimport *
from cspkit.engine.store cimport *

cdef enum:
    ROUNDS = 20

cdef double GAIN


@cython.final
cdef class Relaxation:
    cdef Network network
    cdef Store store
    cdef readonly Rows rows
    cdef readonly Simplex simplex
    cdef readonly Combination combination
    cdef readonly Cutter cutter
    cdef Advice advice
    cdef int number
    cdef bint has_cost, solved
    cdef readonly integer failures
    cdef integer cut_after, cut_for

    @cython.locals(dearest=double, outcome=int)
    cdef bint run(self, bint at_root, integer until) except -1
    @cython.locals(outcome=int, done=int)
    cdef int _cut(self, double dearest, integer until) except -1
