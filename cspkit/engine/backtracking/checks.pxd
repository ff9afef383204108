cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class Checks:
    cdef list memory, functions
    cdef Store store
    cdef int count, total, changes
    cdef int *open
    cdef int *changed
    cdef int *has_changed
    cdef int *assigned
    cdef int *member
    cdef int *relation
    cdef int *involved
    cdef integer *value
    cdef integer *weight
    cdef integer *open_sum
    cdef integer *degree
    cdef integer *weighted_degree
    cdef integer *scope_start
    cdef integer *coefficient
    cdef integer *constant
    cdef integer *involved_start

    cdef int reset(self) noexcept
    cdef void assign(self, int variable) noexcept
    cdef void unassign(self, int variable) noexcept
    cdef inline void _add_degree(self, int variable, integer checks, integer weight) noexcept
    cdef void note_change(self, int variable) noexcept
    cdef int take_change(self) noexcept
    cdef bint holds(self, int check) except -1
    cdef bint consistent(self, int variable) except -1
    cdef bint forward_check(self, int variable) except -1
    cpdef Py_ssize_t ruled_out(self, int variable, integer value) except -1
    cdef void blame(self, int variable) noexcept
