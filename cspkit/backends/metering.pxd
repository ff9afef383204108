from cspkit.engine.clock cimport Clock


cdef class metered:
    cdef readonly Clock clock
    cdef readonly object budget
    cdef public object on_tally

    cdef _tally(self)
