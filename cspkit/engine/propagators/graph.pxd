cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *

cpdef enum:
    NEVER = 1073741824

cdef enum:
    OPEN, DEBT, READ

cdef enum:
    PACE = 10
    FEW = 128


cdef class Graph(Propagator):
    cdef int size, edges, undecided_only, reached, moment, one, other, barred_edge
    cdef int news, fixed, base, span
    cdef bint by_node
    cdef integer stamp, effort, seen, tally
    cdef int *places
    cdef int *listing
    cdef int *fresh
    cdef int *ends
    cdef int *first
    cdef int *target
    cdef int *edge
    cdef int *gate
    cdef int *order
    cdef int *number
    cdef int *low_link
    cdef int *parent
    cdef int *via
    cdef int *cursor
    cdef int *piece
    cdef integer *mark

    @cython.locals(entry=integer, row=int, cell=int, place=int)
    cdef int look(self, Store store) except -1
    cdef int _notice(self, Store store, int place) except -1
    @cython.locals(due=bint, debt=integer)
    cdef bint is_due(self, Store store, bint urgent) except -1
    cdef void begin(self, Store store) noexcept
    cdef void enter(self, int node, int parent, int via) noexcept
    @cython.locals(slot=int, least=int)
    cdef void walk(self, Store store, int root) noexcept
    @cython.locals(place=int, slot=int)
    cdef void find_piece(self, Store store, int root) noexcept
    cdef int remind(self, Store store, int one, int other) except -1
    cdef void recall(self, Explanation why) noexcept
    @cython.locals(entry=int)
    cdef int since(self, Explanation why, int variable) noexcept
    cdef bint was_true(self, Explanation why, int variable) noexcept
    @cython.locals(shut=bint)
    cdef bint was_shut(self, Explanation why, int gate) noexcept
    cdef int state(self, Explanation why, int variable) except -1
    @cython.locals(place=int, slot=int)
    cdef void flood(self, Explanation why, int seed, int barred_node, int barred_edge) noexcept
    @cython.locals(height=int, slot=int)
    cdef int state_cut(self, Explanation why, int far) except -1
    @cython.locals(place=int, slot=int)
    cdef void spread(self, Explanation why, int seed, int goal, int most, int assumed) noexcept
    cdef int state_path(self, Explanation why, int start, int end, int assumed) except -1
