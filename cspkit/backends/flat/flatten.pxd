from cspkit.backends.flat.builder cimport Builder
from cspkit.backends.flat.plain cimport difference, literals, unequal_pair
from cspkit.backends.flat.shapes cimport is_unary
from cspkit.backends.flat.translate cimport Translator
from cspkit.model.expressions.base cimport Expression
from cspkit.model.expressions.logic cimport Comparison, Or


cdef class Flattener:
    cdef object problem, budget, style, tabulator, coded_rows, machines
    cdef readonly Builder builder
    cdef Translator translator
    cdef bint as_declared, finds_machines

    cdef _begin(self, bint frozen)
    cdef enforce(self, Expression root)
    cdef bint _post_directly(self, Expression node) except -1
