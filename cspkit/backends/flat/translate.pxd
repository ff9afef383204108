from cspkit.backends.flat.builder cimport Builder
from cspkit.backends.flat.plain cimport difference
from cspkit.backends.flat.terms cimport Affine
from cspkit.model.expressions.base cimport Expression, Variable
from cspkit.model.expressions.logic cimport Comparison


cdef class Translator:
    cdef readonly Builder builder
    cdef readonly dict terms
    cdef object budget, greatest
    cdef set unconditional
    cdef bint prune
    cdef long long steps

    cpdef tick(self)
    cpdef literal(self, Expression node)
    cdef _combine(self, Expression node, list operands)
    cdef _variable(self, Variable variable)
    cdef _truth(self, Expression node, list terms)
