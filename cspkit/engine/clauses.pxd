cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *
from cspkit.engine.watches cimport BLOCKER, COUNT, HEAD, LIST, OWN, START, WATCH, Watches

cdef enum:
    END, NEXT, GLUE, USED, LITERALS


@cython.final
cdef class Clauses:
    cdef Store store
    cdef Watches watches
    cdef object buffer
    cdef readonly list units
    cdef int reason
    cdef readonly integer used, fired
    cdef integer room
    cdef integer *cells
    cdef integer *first

    cpdef int clear(self) except -1
    @cython.locals(variable=int, relation=int, value=integer, key=integer, clause=integer)
    cpdef bint add(self, object literals) except -1
    @cython.locals(key=integer, value=integer)
    cpdef bint impose_units(self) except -1
    @cython.locals(offset=integer, mask=word)
    cdef integer as_mask(self, int variable, int relation, integer value) noexcept
    cdef Py_ssize_t begin(self, integer length) except -1
    cdef void put(self, integer clause, integer key, integer value) noexcept
    cdef int watch(self, integer clause, word lost_last) except -1
    cdef inline bint refuted(self, integer key, integer value) noexcept
    cdef inline bint holds(self, integer key, integer value) noexcept
    @cython.locals(variable=int, part=int, values=word, fixing=bint)
    cdef inline int _watch(
        self, integer clause, integer key, integer value, integer other, integer blocker, word lost_last
    ) except -1
    cdef bint revise(self, int variable, word lost) except -1
    @cython.locals(place=integer, end=integer, key=integer, clause=integer, seen=int)
    cdef inline bint _visit(self, int variable, integer at) except -1
    cdef int explain(self, Explanation why) except -1
