cimport cython

from cspkit.engine.branching.weighted_degree cimport WeightedDegree
from cspkit.engine.machine cimport *
from cspkit.engine.propagators.indexed cimport IndexedTable
from cspkit.engine.store cimport *

cdef enum:
    UNIT = 1 << 30


cdef class CrossingTables(WeightedDegree):
    cdef list tables
    cdef object merits, worths
    cdef double keenness, bump
    cdef double *blamed
    cdef bint drawing, opening
    cdef double *chances
    cdef int *table_of
    cdef int *owner
    cdef int *next_column
    cdef integer *first_column
    cdef integer *first_row
    cdef integer *counts
    cdef integer *counted
    cdef integer *worth

    cdef int reset(self, bint seeded, word seed) except -1
    cdef int restart(self, integer number) except -1
    cdef int _set_keenness(self, double keenness) except -1
    cdef int blame(self, int decided) except -1
    @cython.locals(best=double, score=double)
    cdef int most_urgent(self, int start, int end) noexcept
    cdef int pick_value(self) except -1
    @cython.locals(total=double, crossed=bint)
    cdef double _urgency(self, int variable) noexcept
    @cython.locals(promise=double, luck=double, best=double, live=word, row=integer, chosen=integer, place=word)
    cdef int _best_row(self, int variable, word salt) except -1
    @cython.locals(most=integer, values=word, entry=integer)
    cdef int _weigh_values(self, IndexedTable table, integer own, integer column) except -1
    @cython.locals(version=integer, live=word, row=integer, place=word)
    cdef int _count(self, IndexedTable table, int number) except -1
