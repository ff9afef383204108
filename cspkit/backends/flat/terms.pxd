cimport cython


@cython.no_gc
cdef class Affine:
    cdef readonly dict terms
    cdef readonly object constant

    cpdef gather(self, Affine part, object weight)
    cpdef Affine without_zeros(self)
    cpdef Affine times(self, object factor)
    cpdef Affine whole(self, object scale=*)
