cimport cython

from cspkit.backends.flat.terms cimport Affine
from cspkit.model.expressions.arithmetic cimport Product, Sum
from cspkit.model.expressions.base cimport Constant, Expression, Variable
from cspkit.model.expressions.logic cimport Comparison, Or

cdef int DEEPEST

@cython.locals(one=Variable, other=Variable)
cpdef Affine difference(Comparison comparison)
cpdef list literals(Or clause)
@cython.locals(variable=Variable)
cdef object _literal(Expression node)
@cython.locals(variable=Variable, product=Product, parts=Sum)
cdef bint _gather(Affine total, Expression node, object weight, set nested, int depth) except -1
cdef object _new_tuple
@cython.locals(one=Variable, other=Variable)
cpdef unequal_pair(Comparison comparison, list domains)
