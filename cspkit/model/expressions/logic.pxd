cimport cython

from cspkit.model.expressions.base cimport (
    Constant, Expression, Variable, as_expression, common_owner, condition, numeric, owner_with
)
from cspkit.model.expressions.chain cimport Chain, joined


@cython.trashcan(True)  # or freeing a deep nest of them would overflow the C stack
cdef class Comparison(Expression):
    cdef public Expression left, right
    cdef public str relation


cdef class And(Chain):
    pass


cdef class Or(Chain):
    pass


cdef class Connective(Expression):
    pass
