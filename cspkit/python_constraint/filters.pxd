cimport cython

cdef Py_ssize_t CALL


@cython.final
cdef class Board:
    cdef readonly list names, left, given, trail
    cdef long long work
    cdef double deadline
    cdef bint timed

    cdef int check_clock(self) except -1
    cdef bint narrow(self, Py_ssize_t place, list kept) except -1
    cdef int undo(self, Py_ssize_t mark) except -1


cdef class Filter:
    cdef bint run(self, Board board) except -1


cdef class Calling(Filter):
    cdef object function
    cdef list places
    cdef Py_ssize_t last

    @cython.locals(given=list, places=list, kept=list)
    cdef bint run(self, Board board) except -1


cdef class Comparing(Filter):
    cdef list places
    cdef Py_ssize_t at
    cdef bint equal

    @cython.locals(at=Py_ssize_t, place=Py_ssize_t, values=list)
    cdef bint run(self, Board board) except -1


cdef class Totalling(Filter):
    cdef list terms
    cdef Py_ssize_t at
    cdef bint adds
    cdef object low, high

    @cython.locals(at=Py_ssize_t, place=Py_ssize_t, kept=list, total=object)
    cdef bint run(self, Board board) except -1


@cython.final
cdef class Copies:
    cdef list shown, domains, hidden
    cdef dict by_name

    cdef int show(self, Py_ssize_t place, list values) except -1


cdef class Asking(Filter):
    cdef object constraint, names
    cdef list places
    cdef dict assigned
    cdef Py_ssize_t reached, size
    cdef Copies copies

    @cython.locals(place=Py_ssize_t, assigned=dict, hidden=list)
    cdef bint run(self, Board board) except -1


@cython.final
cdef class Filters:
    cdef Board board
    cdef dict domains, place
    cdef Copies copies
    cdef list after

    cdef add(self, constraint, names)
    @cython.locals(places=list, place=Py_ssize_t, last=Py_ssize_t, before=Py_ssize_t)
    cdef _call(self, function, names)
    cdef _call_whole(self, constraint, names)
    @cython.locals(places=list, at=Py_ssize_t)
    cdef _compare(self, constraint, names, bint equal)
    cdef _ask(self, constraint, names)
    @cython.locals(terms=list, ends=list, values=list, at=Py_ssize_t, adds=bint, exact=bint, bound=object, slack=object)
    cdef bint _total(self, constraint, names) except -1
