cimport cython

from cspkit.engine.machine cimport below, bit, integer, ints, lowest, popcount, word, words

cdef enum:
    NARROW = 8


cdef class Matrix:
    cdef list memory
    cdef int primary, items, options, open_words, fewest, enough
    cdef integer work
    cdef int *start
    cdef int *claims
    cdef int *high
    cdef int *slack
    cdef int *room
    cdef int *final
    cdef word *open

    @cython.locals(item=int, place=int)
    cdef void reset(self) noexcept
    cdef inline int need(self, int item) noexcept
    cdef bint is_open(self, int item) noexcept
    cdef inline void toggle(self, int item) noexcept
    @cython.locals(count=int, entry=int, claim=int)
    cdef void select(self, int option) noexcept
    @cython.locals(entry=int, claim=int)
    cdef void unselect(self, int option) noexcept
    cdef int choose(self) noexcept
    cdef int first(self, int item) noexcept
    cdef bint remove(self, int option) noexcept
    @cython.locals(option=int)
    cdef int take(self, int item) noexcept
    cdef void tidy(self) noexcept
    cdef void narrow(self, int count) noexcept
    cdef void widen(self) noexcept
    cdef void revive(self) noexcept


cdef class Links(Matrix):
    cdef int heads, removed, saves
    cdef int *up
    cdef int *down
    cdef int *item
    cdef int *item_of
    cdef int *option
    cdef int *size
    cdef int *gone
    cdef int *trail
    cdef int *marks

    @cython.locals(best=int, fewest=int, place=int, waiting=word, item=int, branches=int)
    cdef int choose(self) noexcept
    @cython.locals(node=int)
    cdef int first(self, int item) noexcept
    cdef bint remove(self, int option) noexcept
    @cython.locals(
        up=cython.p_int, down=cython.p_int, size=cython.p_int, item=cython.p_int,
        node=int, above=int, beneath=int,
    )
    cdef inline void unlink(self, int option) noexcept
    @cython.locals(
        up=cython.p_int, down=cython.p_int, size=cython.p_int, item=cython.p_int,
        option=int, node=int,
    )
    cdef inline void relink(self, int mark) noexcept
    @cython.locals(place=int, claim=int, node=int)
    cdef void narrow(self, int count) noexcept
    cdef void widen(self) noexcept
    cdef void revive(self) noexcept


cdef class Masks(Matrix):
    cdef integer rows, widest, saves, offset, width
    cdef int taken
    cdef int *killer
    cdef word *clash
    cdef word *live
    cdef int *item_of
    cdef int *option_at
    cdef int *offsets
    cdef int *widths

    @cython.locals(
        clash=cython.p_ulonglong, width=integer, table=integer, place=integer, position=integer,
        option=int, column=integer, mask=word, entry=integer, claim=integer,
    )
    cdef void pack(self, integer count) noexcept
    @cython.locals(column=integer)
    cdef void fill(self, integer count) noexcept
    @cython.locals(
        frame=integer, count=integer, column=integer, source=integer, target=integer, waiting=word
    )
    cdef void tidy(self) noexcept
    @cython.locals(
        live=cython.p_ulonglong, clash=cython.p_ulonglong, width=integer, frame=integer,
        table=integer, best=int, fewest=int, group=int, waiting=word, item=int, row=integer,
        branches=int, column=integer,
    )
    cdef int choose(self) noexcept
    @cython.locals(frame=integer, row=integer, column=integer, found=word)
    cdef inline integer position(self, int item) noexcept
    @cython.locals(position=integer)
    cdef int first(self, int item) noexcept
    @cython.locals(position=integer)
    cdef int take(self, int item) noexcept
    @cython.locals(place=integer, was=word)
    cdef bint remove(self, int option) noexcept
    @cython.locals(
        live=cython.p_ulonglong, clash=cython.p_ulonglong, final=cython.p_int, width=integer,
        frame=integer, table=integer, column=integer, gone=word, each=integer,
    )
    cdef void narrow(self, int count) noexcept
    cdef void widen(self) noexcept
    cdef void revive(self) noexcept
