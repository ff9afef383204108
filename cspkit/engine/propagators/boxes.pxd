cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.propagators.disjunctive cimport could_not_precede, pushed_apart
from cspkit.engine.store cimport *


cdef class Boxes(Propagator):
    cdef int boxes
    cdef integer seen

    @cython.locals(box=int, other=int)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(freedom=word, part=int)
    cdef word _freedom(self, Store store, int box) noexcept
    cdef bint _separate(self, Store store, int one, int other) except -1
    cdef int _may_precede(self, Store store, int first, int second) noexcept
    @cython.locals(pair=integer)
    cdef bint _precede(self, Store store, integer first, integer second) except -1
    @cython.locals(first=int, second=int, across=int)
    cdef int explain(self, Explanation why) except -1
    cdef int _could_not_precede(self, Explanation why, int first, int second) except -1
