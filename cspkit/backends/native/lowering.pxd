from cspkit.backends.native.wiring cimport Wiring

cpdef _linear(Wiring wiring, object linear)
cpdef _clause(Wiring wiring, object clause)
cdef bint _prunes_by_value(object each) except -1
