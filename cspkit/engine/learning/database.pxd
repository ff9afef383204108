cimport cython

from cspkit.engine.clauses cimport END, GLUE, LITERALS, NEXT, USED, Clauses
from cspkit.engine.learning.nogood cimport HELD, Nogood
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.store cimport *

cdef enum:
    KEPT_GLUE = 2
    MOST_GLUE = 63


@cython.final
cdef class Database:
    cdef Network network
    cdef Store store
    cdef Log log
    cdef Clauses clauses
    cdef list guarded_units
    cdef integer clause, guard_key, guard_value
    cdef readonly integer count
    cdef int level, glue, length
    cdef word lost_last
    cdef bint guarded, any_guarded

    @cython.locals(second=int, entry=int, twin=int, place=integer, at=integer)
    cdef int write(self, Nogood nogood, int uip, int assumed) except -1
    @cython.locals(twin=int)
    cdef int _put(self, Nogood nogood, int entry) except -1
    cdef bint impose(self) except -1
    cpdef int guard(self, int variable, int relation, integer value) except -1
    @cython.locals(clause=integer)
    cpdef int release(self) except -1
    @cython.locals(clause=integer, end=integer)
    cpdef int drop_guarded(self) except -1
    @cython.locals(key=integer, value=integer)
    cpdef bint impose_units(self) except -1
    @cython.locals(clause=integer, following=integer, worst=int, spare=integer, score=int, tally=cython.p_longlong, kept=integer)
    cdef int forget(self) except -1
    cdef inline int _score(self, integer clause) noexcept
    @cython.locals(place=integer, first=integer, length=integer)
    cdef int _keep(self, integer clause) except -1
