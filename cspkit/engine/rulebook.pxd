cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.store cimport *

cdef enum:
    DEEPEST = 62

cpdef enum:
    LOCAL = 24


@cython.locals(start=integer)
cdef bint carry(Store source, int one, Store target, int other) except -1


@cython.final
cdef class Rulebook:
    cdef list memory, chosen, used
    cdef Network network
    cdef Store copies
    cdef readonly Store known
    cdef Clock clock
    cdef int count, room, changes, reach, culprit
    cdef readonly int cases
    cdef bint all_chosen
    cdef integer head, tail, ring, stamp, choice, attempt, sweeping, deadline, root, copies_root
    cdef word blamed
    cdef int *start
    cdef int *original
    cdef int *watch_start
    cdef int *watchers
    cdef int *queue
    cdef int *waiting
    cdef int *ahead
    cdef int *changed
    cdef int *author
    cdef int *moment
    cdef int *previous
    cdef int *pending
    cdef int *last
    cdef int *frontier
    cdef integer *weight
    cdef integer *on
    cdef integer *met
    cdef integer *noted
    cdef integer *weighed
    cdef integer *traced
    cdef integer *swept
    cdef word *survived

    @cython.locals(rule=int, slot=int)
    cpdef list settle(self, bint everything=*)
    @cython.locals(rule=int)
    cpdef int choose(self, list rules) except -1
    @cython.locals(change=int)
    cpdef list narrowed(self)
    @cython.locals(entry=integer, place=int)
    cpdef list in_order(self, int rule)
    @cython.locals(slot=int)
    cpdef list open_in(self, int rule)
    @cython.locals(rule=int, mark=integer, copies_mark=integer, changes=int, failed=bint)
    cpdef list refute(self, int variable, integer value, integer effort)
    @cython.locals(variable=int, value=integer, until=integer)
    cpdef list sweep(self, list variables, dict spared, integer effort, integer total)
    @cython.locals(variable=int, value=integer, mark=integer, copies_mark=integer, changes=int, blamed=word, failed=bint, side=int)
    cdef bint _fails(self, int depth) except -1
    @cython.locals(best=int, variable=int, place=int)
    cdef int _branch(self) noexcept
    @cython.locals(change=int, variable=int)
    cdef void _note_survivors(self) noexcept
    @cython.locals(rule=int)
    cdef bint _spread(self) except -1
    @cython.locals(slot=int)
    cdef bint _inform(self, int rule) except -1
    @cython.locals(slot=int)
    cdef bint _apply(self, int rule) except -1
    @cython.locals(slot=int, undecided=int)
    cdef void _meet(self, int rule) noexcept
    cdef void _weigh(self, int variable) noexcept
    @cython.locals(moment=int, variable=int, place=int, change=int, rule=int)
    cdef void _record(self, int author) noexcept
    cdef void _wake(self, int rule) noexcept
    @cython.locals(rule=int)
    cdef int _next(self) noexcept
    cdef int _undo(self, integer mark, integer copies_mark, int changes) except -1
    @cython.locals(place=int, change=int, listed=int)
    cdef int _trace(self, int rule, int variable) except -1
    @cython.locals(change=int)
    cdef int _gather(self, int variable, int moment, int listed) noexcept
    @cython.locals(slot=int)
    cdef int _blame(self, int rule, int moment, int listed) except -1
