cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.log cimport *
from cspkit.engine.machine cimport *

cpdef enum:
    DOMAIN = 1
    BOUNDS = 2
    FIXED = 4

cpdef enum:
    EQUAL, UNEQUAL, AT_MOST, ABOVE, WITHIN


@cython.final
cdef class Store:
    cdef list memory
    cdef object buffer, trail_buffer, old_buffer, word_buffer, group_buffer
    cdef readonly Clock clock
    cdef readonly int count, victim
    cdef readonly Log log
    cdef bint logging
    cdef int author, reason
    cdef integer detail
    cdef integer used, top, word_top, room, word_room, epoch, head, tail, queue_mask, members
    cdef integer *low
    cdef integer *high
    cdef integer *size
    cdef integer *base
    cdef integer *first
    cdef integer *trail
    cdef integer *stamp
    cdef integer *grouped
    cdef integer *offset
    cdef int *width
    cdef int *scale
    cdef int *parts
    cdef word *lost
    cdef int *queue
    cdef int *events
    cdef int *authors
    cdef word *bits
    cdef word *old_bits
    cdef word *word_trail

    @cython.locals(value=integer)
    cdef int _fill(self, int variable, object values) except -1
    cdef bint contains(self, int variable, integer value) noexcept
    cdef bint spared(self, int variable, integer value) noexcept
    @cython.locals(found=integer)
    cdef integer _holes(self, int variable, integer start, integer end) noexcept
    cdef word window(self, int variable, integer start) noexcept
    cdef integer next_value(self, int variable, integer value) noexcept
    cdef integer previous_value(self, int variable, integer value) noexcept
    cdef integer _between(self, int variable, integer start, integer end) noexcept
    cpdef object values(self, int variable)
    cpdef tuple bounds(self, int variable)
    cdef bint refutes(self, int variable, int relation, integer value) noexcept
    cdef bint keep(self, int variable, word mask) except -1
    cdef inline bint _narrow(self, int variable, word old, word new) except -1
    cdef bint clamp(self, int variable, integer low, integer high) except -1
    cdef bint at_least(self, int variable, integer value) except -1
    cdef bint at_most(self, int variable, integer value) except -1
    cpdef bint assign(self, int variable, integer value) except -1
    cpdef bint remove(self, int variable, integer value) except -1
    @cython.locals(variable=int, saved=bint)
    cdef bint withdraw(self, integer member, integer value, integer entry) except -1
    cdef bint keep_window(self, int variable, integer start, word mask) except -1
    cpdef bint impose(self, int variable, int relation, integer value) except -1
    cdef int announce(self, int variable, integer low, integer high, integer size) except -1
    cdef bint fail(self, int variable) noexcept
    cdef inline int _record(self, int variable, int kind, integer value, word gone) except -1
    cdef bint _refuse(self, int variable) noexcept
    @cython.locals(gone=word)
    cdef bint _raise(self, int variable, integer low) except -1
    @cython.locals(gone=word)
    cdef bint _lower(self, int variable, integer high) except -1
    @cython.locals(reason=int, moved=bint)
    cdef bint _remove_bound(self, int variable, integer value) except -1
    cdef inline word _stretches(self, int variable, integer start, integer end) noexcept
    cdef inline int _update_wide(self, int variable, integer low, integer high, integer size) except -1
    @cython.locals(moved=int, fresh=int, same=int)
    cdef inline void _update(self, int variable, integer low, integer high, integer size) noexcept
    cpdef Py_ssize_t reserve(self, object values) except -1
    cdef Py_ssize_t begin_withdrawal(self, integer first, integer count, integer value) except -1
    cdef int write(self, integer place, word value) except -1
    cdef inline int _save_once(self, int variable) except -1
    cdef inline int _save(self, int variable) except -1
    cdef int _grow(self) except -1
    cpdef integer mark(self) noexcept
    cpdef int undo(self, integer mark) noexcept
    cdef void _give_back(self, integer first, integer withdrawn, word members) noexcept
