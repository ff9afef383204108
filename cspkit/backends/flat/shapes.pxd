cimport cython

from cspkit.model.expressions.base cimport Constant, Expression, Variable
from cspkit.model.expressions.chain cimport Chain
from cspkit.model.expressions.logic cimport Comparison

cpdef bint is_unary(Expression condition) except -1
@cython.locals(comparison=Comparison, chain=Chain)
cdef Expression _outermost(Expression node, bint last)
cpdef list small_scope(Expression node, Py_ssize_t most)
