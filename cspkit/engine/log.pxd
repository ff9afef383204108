cimport cython

from cspkit.engine.machine cimport *

cpdef enum:
    RAISED, LOWERED, REMOVED, FAILED

cpdef enum:
    DECISION = -1
    SKIPPED = -2
    EXCLUSION = -3
    IMPLICATION = -4
    ARC = -5
    PRECEDENCE = -6
    CLAUSE = -7
    NOGOOD = -8
    LEARNT = -9


@cython.final
cdef class Log:
    cdef list memory, columns
    cdef object note_buffer
    cdef readonly int size, level, room
    cdef int limit
    cdef integer noted, note_room
    cdef bint refused
    cdef int *last
    cdef integer *root_low
    cdef integer *root_high
    cdef word *root_bits
    cdef int *variable
    cdef int *previous
    cdef int *level_of
    cdef int *kind
    cdef int *reason
    cdef integer *detail
    cdef integer *value
    cdef integer *low
    cdef integer *high
    cdef word *gone
    cdef integer *notes

    cdef int _grow(self, int room) except -1
    cdef int begin(self, int variable, integer low, integer high, word bits) except -1
    cdef int note(self, integer number) except -1
    cdef int truncate(self, int size, integer noted) noexcept
