cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.machine cimport *
from cspkit.engine.propagator cimport *
from cspkit.engine.store cimport *

cdef enum:
    PEAK, PUSH, TOO_TALL, ALONE, BESIDE

cdef enum:
    STRIDES = 4


cdef class Cumulative(Propagator):
    cdef int tasks, points
    cdef int *by_time
    cdef integer *time
    cdef integer *load
    cdef integer *earliest
    cdef integer *latest
    cdef integer *duration
    cdef integer *demand

    @cython.locals(task=int, top=int, peak=integer)
    cdef bint propagate(self, Store store) except -1
    @cython.locals(points=int, place=int)
    cdef int _list_steps(self, Store store) noexcept
    @cython.locals(points=int, top=int, load=integer, step=int)
    cdef int _add_up(self) noexcept
    @cython.locals(low=int, count=int, half=int)
    cdef inline int _stretch_at(self, integer time) noexcept
    cdef inline int _because(self, Store store, int rule, integer task, integer time) except -1
    @cython.locals(point=int, room=integer)
    cdef bint _trim(self, Store store, int task, integer capacity) except -1
    @cython.locals(point=int, strides=bint, earliest=integer, latest=integer)
    cdef bint _push(self, Store store, int task, integer room) except -1
    @cython.locals(rule=int, task=int, first=integer, last=integer, height=integer)
    cdef int explain(self, Explanation why) except -1
    @cython.locals(task=int, load=integer)
    cdef integer _crowd(self, Explanation why, int but, integer first, integer last, integer enough) except -1
