cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.circuit cimport at_root, lacked
from cspkit.engine.propagators.one_tree cimport FAR, OneTree
from cspkit.engine.store cimport *

cdef enum:
    LONG_ASCENT = 30000000
    SHORT_ASCENT = 1000000


cdef class TourLength(Propagator):
    cdef OneTree tree
    cdef readonly int nodes
    cdef int words, root, misses, rest
    cdef integer constant, longest, scale, reach, kept, record, runs, recalled, bound
    cdef integer *coefficient
    cdef integer *least
    cdef integer *saving
    cdef word *cheaper

    @cython.locals(room=integer, term=int)
    cdef bint propagate(self, Store store) except -1
    cdef bint _find_root(self, Store store) noexcept
    @cython.locals(tail=integer, head=integer)
    cdef bint _is_current(self, Store store, integer room) noexcept
    @cython.locals(goal=integer, size=integer, place=int, tail=int, head=int)
    cdef bint _ascend(self, Store store, integer room) except -1
    @cython.locals(twin=bint, fixed=bint, head=integer)
    cdef int _load_arcs(self, Store store) except -1
    @cython.locals(least=integer, heads=word)
    cdef int _measure(self, Store store) except -1
    @cython.locals(place=int)
    cdef int _note(self, Store store) except -1
    @cython.locals(term=int, rise=integer)
    cdef bint _limit_terms(self, Store store, integer spare) except -1
    @cython.locals(most=integer, heads=word, kept=word)
    cdef bint _filter(self, Store store, integer gap) except -1
    @cython.locals(room=integer, spare=integer, least=integer, heads=word, term=int, tail=int)
    cdef int explain(self, Explanation why) except -1
    @cython.locals(least=integer, saving=integer, heads=word, cheaper=word, place=int)
    cdef int _recall(self, Explanation why) except -1
