cpdef list of_kind(object primitives, object kind)
cpdef variables_of(object primitive)
