cimport cython

from cspkit.engine.clock cimport Clock
from cspkit.engine.machine cimport bit, ints, lowest, scramble, word, words


@cython.locals(block=int, offset=int, low=word, high=word)
cdef word window(word* bits, int position) noexcept


@cython.final
cdef class Packing:
    cdef list memory
    cdef Clock clock
    cdef word state
    cdef int count, stride, first, last, blocks, origin, half, placed, letters, crossings
    cdef readonly int best_placed, best_crossings
    cdef bint stale
    cdef int* length
    cdef int* start
    cdef int* letter
    cdef int* twin
    cdef int* owner
    cdef int* position
    cdef int* before
    cdef int* best
    cdef int* piece
    cdef int* queue
    cdef word* inside
    cdef word* filled
    cdef word* vacant
    cdef word* hooks

    @cython.locals(_=int, number=int, placed=int, letters=int, crossings=int, gain=int)
    cpdef bint improve(self, int rounds, int goal, int heat) except -1
    cdef word random(self) noexcept
    cdef int pick(self, int choices) noexcept
    @cython.locals(number=int)
    cdef void remember(self) noexcept
    @cython.locals(number=int)
    cdef void undo(self) noexcept
    cdef void put(self, int number, int position) noexcept
    cdef void lift(self, int number) noexcept
    @cython.locals(at=int, cell=int, twin=int, hooks=int)
    cdef void mark(self, int number, int position, int change) noexcept
    @cython.locals(number=int, tall=int, wide=int, corner=int, line=int, along=int, cell=int)
    cdef void ruin(self) noexcept
    @cython.locals(position=int, cell=int)
    cdef void remove(self, int number) noexcept
    @cython.locals(position=int, cell=int)
    cdef void separate(self, int number) noexcept
    @cython.locals(loose=int, number=int, misses=int, at=int, rival=int, position=int)
    cdef void recreate(self) except *
    @cython.locals(
        length=int, start=int, best=int, best_merit=int, block=int, base=int, at=int,
        position=int, merit=int, cell=int, fits=word, crosses=word, hooks=word,
    )
    cdef int best_place(self, int number) except -1
    @cython.locals(block=int, above=word, below=word)
    cdef void find_vacant(self) noexcept
    @cython.locals(number=int, largest=int, largest_size=int, size=int, cut_off=int)
    cdef int keep_largest_piece(self) noexcept
    @cython.locals(done=int, size=int, number=int, cell=int, other=int)
    cdef int flood(self, int root) noexcept
