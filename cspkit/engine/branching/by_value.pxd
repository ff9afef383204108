cimport cython

from cspkit.engine.machine cimport *
from cspkit.engine.store cimport *


@cython.final
cdef class ByValue:
    cdef list memory
    cdef Store store
    cdef integer *origin
    cdef integer *step
    cdef integer *table
    cdef integer *rows
    cdef integer *codes
    cdef integer *values
    cdef int *shuffled

    cdef integer code(self, int variable, integer rank) noexcept
    cdef integer value(self, int variable, integer rank) noexcept
    cdef integer least(self, int variable) noexcept
    cdef integer greatest(self, int variable) noexcept
    cdef integer up_from(self, int variable, integer rank) noexcept
    cdef integer down_from(self, int variable, integer rank) noexcept
    @cython.locals(low=integer, high=integer, middle=integer)
    cdef integer nth(self, int variable, integer number) noexcept
    @cython.locals(low=integer, high=integer, middle=integer)
    cdef integer halfway(self, int variable) noexcept
    cdef integer central(self, int variable) noexcept
    @cython.locals(inside=integer, beyond=integer, middle=integer)
    cdef integer end_of_first_run(self, int variable) noexcept
