from cspkit.model.expressions.base cimport (
    Constant, Expression, Variable, as_expression, is_condition, numeric
)
from cspkit.model.expressions.chain cimport Chain, joined


cdef class Sum(Chain):
    pass


cdef class Product(Chain):
    pass


cpdef Expression add(Expression left, object value)
cpdef Expression multiply(Expression left, object value)
cdef Expression _view(object operator, Variable variable, Constant constant)
