cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Explanation:
    cdef Store store
    cdef Log log
    cdef object entry_buffer, amount_buffer
    cdef int variable, kind, count, room
    cdef public int moment
    cdef integer bound, start, detail
    cdef word values
    cdef list memory
    cdef int *near
    cdef int *entries
    cdef integer *amounts

    @cython.locals(mask=word)
    cdef void ask(self, int entry, integer amount) noexcept
    cdef void ask_failure(self) noexcept
    cdef bint rules_out(self, integer value) noexcept
    @cython.locals(entry=int, near=int)
    cdef inline int _since(self, int variable) noexcept
    @cython.locals(entry=int)
    cdef inline int _before(self, int variable) noexcept
    cpdef integer low(self, int variable) noexcept
    cpdef integer high(self, int variable) noexcept
    cdef bint fixed(self, int variable) noexcept
    cdef integer root_low(self, int variable) noexcept
    cdef integer root_high(self, int variable) noexcept
    cpdef word bits(self, int variable) noexcept
    cpdef bint contains(self, int variable, integer value) noexcept
    @cython.locals(found=word, rest=word, inside=word)
    cdef word window(self, int variable, integer start) noexcept
    cdef inline int _state(self, int entry, integer amount) except -1
    cdef int at_least(self, int variable, integer value) except -1
    cdef int at_most(self, int variable, integer value) except -1
    cdef int bounds(self, int variable) except -1
    cdef int lacks_bits(self, int variable, word mask) except -1
    cdef int lacks(self, int variable, integer value) except -1
    cdef int lacks_window(self, int variable, integer start, word mask) except -1
    cdef int holes(self, int variable, integer start, integer end) except -1
    cdef int domain(self, int variable) except -1
    cdef int refutation(self, int variable, int relation, integer value) except -1
    cdef int skipped(self) except -1
