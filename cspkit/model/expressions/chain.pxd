cimport cython

from cspkit.model.expressions.base cimport Expression, owner_with


cdef class Chain(Expression):
    cdef public list shared
    cdef public Py_ssize_t length

    cdef _append(self, Expression operand)


@cython.locals(before=Chain, chain=Chain)
cpdef Chain joined(object operator, Expression left, Expression right)
