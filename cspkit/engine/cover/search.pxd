cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.cover.matrices cimport Matrix
from cspkit.engine.cover.memo cimport Memo
from cspkit.engine.machine cimport integer, ints, longs

cdef int UNTRIED, NO_MORE


@cython.final
cdef class Search:
    cdef Matrix matrix
    cdef readonly Memo memo
    cdef readonly Clock clock
    cdef readonly object total
    cdef list memory, before
    cdef int *item
    cdef int *option
    cdef integer *cost
    cdef integer *share
    cdef int depth, current
    cdef integer spent, least, gain
    cdef readonly integer most
    cdef bint repeats, priced, arrived, counting

    @cython.locals(option=int)
    cpdef begin(self, chosen, banned, integer least, integer most, integer gain)
    cpdef bint advance(self) except -1
    @cython.locals(level=int)
    cpdef list chosen(self)
    @cython.locals(item=int)
    cdef bint visit(self) except -1
    @cython.locals(item=int, option=int)
    cdef bint branch(self, int level) except -1
    @cython.locals(bound=integer, item=int, cheapest=int)
    cdef bint too_dear(self) noexcept
    @cython.locals(above=int)
    cdef bint remembered(self, int level) except -1
    @cython.locals(above=int)
    cdef bint keyed(self, int level) noexcept
    cdef bint leave(self, int level) except -1
