from cspkit.model.expressions.base cimport Variable


cdef class Answer:
    cdef public object _problem, _codes, _shown
