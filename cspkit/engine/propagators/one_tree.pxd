cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport *

cdef extern from *:
    const integer DEAREST "(1LL << 45)"
    const integer FORCED "(1LL << 49)"
    const integer FAR "(1LL << 62)"


@cython.final
cdef class OneTree:
    cdef list memory
    cdef Clock clock
    cdef int count, root, arcs, closers
    cdef bint symmetric
    cdef integer discount, bound, constant
    cdef integer *costs
    cdef integer *state
    cdef integer *price
    cdef integer *order
    cdef integer *parent
    cdef integer *label
    cdef integer *barrier
    cdef integer *cost
    cdef integer *weight
    cdef integer *key
    cdef integer *best
    cdef int *tail
    cdef int *head
    cdef int *links
    cdef int *linked
    cdef int *closing
    cdef int *via
    cdef int *fringe
    cdef int *excess
    cdef double *direction

    cdef void clear(self, int root) noexcept
    cdef void add(self, int tail, int head, bint fixed) noexcept
    cdef inline void _link(self, int node, int other, int arc) noexcept
    @cython.locals(total=integer, least=integer, waiting=int, place=int, end=int, nearest=int, node=int)
    cdef bint span(self) except -1
    @cython.locals(best=integer, idle=int, pace=double, place=int, _=integer)
    cdef bint ascend(self, integer goal, integer reach, int patience, int halvings, integer steps) except -1
    @cython.locals(norm=integer, place=int, node=int, stride=double, moved=double)
    cdef bint _step(self, double gain) noexcept
    @cython.locals(highest=integer)
    cdef int settle(self) except -1
    @cython.locals(priced=integer, place=integer)
    cdef integer reduced(self, int tail, integer head) noexcept
