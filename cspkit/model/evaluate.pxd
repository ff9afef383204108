cimport cython

from cspkit.model.expressions.base cimport Constant, Expression, Variable, is_condition
from cspkit.model.expressions.logic cimport Comparison

cdef int DEEPEST

cpdef object value_of(Expression node, tuple operands)


cdef class Evaluator:
    cdef object assigned
    cdef dict known

    @cython.locals(comparison=Comparison)
    cpdef object value(self, Expression node, int depth=*)
    cdef object _variable(self, Variable variable)


cdef class Decoder(Evaluator):
    cdef object _variable(self, Variable variable)
