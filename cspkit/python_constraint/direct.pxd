cimport cython

from cspkit.python_constraint.filters cimport Board, Filter, Filters

cdef int SEARCHING, FINISHED, GIVEN_UP


@cython.locals(ranked=list)
cpdef list in_the_library_s_order(domains, vconstraints)
cpdef list without_repeats(values)


@cython.final
cdef class DirectSearch:
    cdef readonly dict domains
    cdef readonly long long nodes, failures, solutions
    cdef int state
    cdef Board board
    cdef dict assigned
    cdef list untried, marks, after
    cdef Py_ssize_t depth
    cdef long long allowance, pause

    cpdef bint run(self, list found, Py_ssize_t most) except -1
    @cython.locals(board=Board, last=Py_ssize_t, depth=Py_ssize_t, untried=Py_ssize_t)
    cdef _search(self, list found, Py_ssize_t most)
    cdef bint _is_hopeless(self) except -1
    @cython.locals(each=Filter)
    cdef bint _enter(self, Py_ssize_t depth) except -1
