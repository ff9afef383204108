cimport cython

from cspkit.engine.machine cimport as_integer, integer, ints, longs, scramble, word, words

cdef enum:
    PRICE = 8
    LARGE = 1024


@cython.final
cdef class Memo:
    cdef list memory, table_memory, values
    cdef bint thrifty
    cdef int items
    cdef integer width, levels, most_slots, stride, stored, visits, covered
    cdef readonly integer hits, slots
    cdef int *start
    cdef int *claims
    cdef int *word_of
    cdef word *value_of
    cdef word *field_of
    cdef word *path
    cdef word *hashes
    cdef word *table
    cdef integer *credit
    cdef integer *entered

    @cython.locals(level=integer)
    cdef void clear(self) except *
    cdef void allocate(self, integer slots) except *
    @cython.locals(key=integer, place=integer, entry=int, claim=int)
    cdef void extend(self, int level, int item, int option) noexcept
    cdef bint pays(self, int level) noexcept
    @cython.locals(mixed=word, place=integer, slot=integer, saved=integer)
    cdef object recall(self, int level)
    @cython.locals(slot=integer, base=integer, saves=integer, place=integer)
    cdef void store(self, int level, object value) except *
    @cython.locals(step=int, slot=integer, found=word)
    cdef integer probe(self, word mixed) noexcept
    @cython.locals(base=integer, place=integer)
    cdef bint holds(self, integer slot, int level) noexcept
    @cython.locals(
        old=cython.p_ulonglong, old_values=list, stride=integer, source=integer, slot=integer,
        place=integer,
    )
    cdef void grow(self) except *
