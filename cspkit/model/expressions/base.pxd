cimport cython

cdef dict _BUILDERS, _COMMON

cdef inline Py_hash_t address(object node) noexcept:
    return <size_t> <void*> node >> 4


cdef class Expression:
    cdef public object kind, owner, _operands


cdef class Constant(Expression):
    cdef public object value


cdef class Variable(Expression):
    cdef public object id, name, domain
    cdef public bint direct, plain
    cdef dict _views


cdef object _built(str operator, Expression own, object other)
cpdef Expression as_expression(object value)
@cython.locals(expression=Expression)
cpdef Expression numeric(object value)
cpdef bint is_condition(Expression expression) except -1
@cython.locals(expression=Expression)
cpdef Expression condition(object value)
cpdef object common_owner(object operands)
cpdef object owner_with(object owner, Expression operand)
