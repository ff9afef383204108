cdef class Wiring:
    cdef readonly object store, domains, manner, budget, true
    cdef public list propagators, clauses, unequal_blocks, precedences, implications, pairs
    cdef readonly object unequal
    cdef list spans
    cdef readonly dict shared_rows
    cdef public object long_tables, calls

    cpdef add(self, object propagator)
    cpdef span(self, Py_ssize_t variable)
    cpdef tuple switch(self, object literal)
    cpdef bit(self, object variable, object value)
    cpdef either(self, object one, object one_mask, object other, object other_mask)
