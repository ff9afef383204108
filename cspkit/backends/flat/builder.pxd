cimport cython

from cspkit.backends.flat.terms cimport Affine

cdef object _new_tuple

cdef object _as_primitive(dict terms, str relation, object to, object literal)
cdef object _common_divisor(dict terms)
@cython.locals(found=object)
cdef object _first_weight(dict terms)
cdef object _least(object values)
cdef object _most(object values)


cdef class Builder:
    cdef public object flat, declared, origin, true, false
    cdef public list domains, sparse
    cdef list primitives, origins
    cdef public bint frozen
    cdef public dict shared

    cpdef new(self, object values)
    cpdef post(self, object primitive)
    cpdef Affine without_fixed(self, Affine affine)
    cdef _linear(self, dict terms, str relation, object constant)
    @cython.locals(terms=dict, low=object, high=object, magnitude=object)
    cpdef relate(self, Affine affine, str relation, bint enforce=*)
    cdef _relate_one(self, object variable, object sign, str relation, object to, bint enforce)
    cpdef member(self, object variable, object values, bint enforce=*)
    cpdef settle(self, bint truth, bint enforce)
    cpdef literal(self, Affine truth)
    cpdef any_of(self, object literals, bint enforce=*)
