cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *

cdef enum:
    UNKNOWN = -1
    ASIDE = -2


@cython.final
cdef class Activity:
    cdef Store store
    cdef Log log
    cdef list memory, columns
    cdef int atoms, room, size, waiting, unfixed
    cdef double step
    cdef integer conflict
    cdef int *first
    cdef int *variable
    cdef int *relation
    cdef int *place
    cdef int *heap
    cdef int *aside
    cdef int *aside_at
    cdef integer *value
    cdef integer *bumped
    cdef double *score

    cdef int _grow(self, int room) except -1
    @cython.locals(atom=int, relation=int, value=integer, mask=word, left=word, gone=word)
    cdef int bump(self, int entry, integer amount) except -1
    @cython.locals(atom=int)
    cdef inline int _atom(self, int variable, int relation, integer value) except -1
    cdef int decay(self) noexcept
    cdef int shake(self, word state) noexcept
    cdef void forget(self) noexcept
    cdef void promote(self, int variable, double score) noexcept
    @cython.locals(atom=int)
    cdef int most_active(self) noexcept
    cdef inline bint _all_fixed(self) noexcept
    cdef inline bint _open(self, int atom) noexcept
    cdef void restore(self, int level) noexcept
    cdef inline void _insert(self, int atom) noexcept
    @cython.locals(parent=int)
    cdef inline void _rise(self, int atom, int place) noexcept
    @cython.locals(place=int, child=int)
    cdef inline void _sink(self, int atom) noexcept
