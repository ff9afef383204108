# The C side of machine.py, which says what each function means.

ctypedef unsigned long long word
ctypedef long long integer

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static __inline int cspkit_lowest(unsigned __int64 x) { unsigned long i; _BitScanForward64(&i, x); return (int) i; }
    static __inline int cspkit_highest(unsigned __int64 x) { unsigned long i; _BitScanReverse64(&i, x); return (int) i; }
    #define cspkit_popcount(x) ((int) __popcnt64(x))
    #define cspkit_prefetch(array, index) ((void) 0)
    #else
    #define cspkit_lowest(x) __builtin_ctzll(x)
    #define cspkit_highest(x) (63 ^ __builtin_clzll(x))
    #define cspkit_popcount(x) __builtin_popcountll(x)
    #define cspkit_prefetch(array, index) __builtin_prefetch((array) + (index))
    #endif
    static inline long long cspkit_floor_divide(long long a, long long b) {
        return a / b - (a % b != 0 && (a < 0) != (b < 0));
    }
    """
    integer floor_divide "cspkit_floor_divide" (integer dividend, integer divisor) noexcept
    int popcount "cspkit_popcount" (word mask) noexcept
    int lowest "cspkit_lowest" (word mask) noexcept
    int highest "cspkit_highest" (word mask) noexcept
    void prefetch "cspkit_prefetch" (word* array, integer index) noexcept

cdef extern from "Python.h":
    int PyObject_GetBuffer(object source, Py_buffer* view, int flags) except -1
    void PyBuffer_Release(Py_buffer* view) noexcept

cdef inline void* pinned(list memory, object values, str kind) except? NULL:
    cdef Py_buffer view
    from cspkit.engine.machine import pin
    PyObject_GetBuffer(pin(memory, values, kind), &view, 0)
    cdef void* address = view.buf
    PyBuffer_Release(&view)
    return address

cdef inline bint is_row(object values) except -1:
    return type(values) is tuple and 0 < len(<tuple> values) <= 64 and type(values[0]) is int

cdef inline char* room_for(list memory, tuple values) except NULL:
    cdef bytearray block = bytearray(8 * len(values))
    memory.append(block)
    return block

cdef inline word* words(list memory, object values) except? NULL:
    return <word*> pinned(memory, values, "Q")

cdef inline integer* longs(list memory, object values) except? NULL:
    if not is_row(values):
        return <integer*> pinned(memory, values, "q")
    cdef integer* cells = <integer*> room_for(memory, <tuple> values)
    cdef Py_ssize_t place
    for place in range(len(<tuple> values)):
        cells[place] = (<tuple> values)[place]
    return cells

cdef inline int* ints(list memory, object values) except? NULL:
    if not is_row(values):
        return <int*> pinned(memory, values, "i")
    cdef int* cells = <int*> room_for(memory, <tuple> values)
    cdef Py_ssize_t place
    for place in range(len(<tuple> values)):
        cells[place] = (<tuple> values)[place]
    return cells

cdef inline double* doubles(list memory, object values) except? NULL:
    return <double*> pinned(memory, values, "d")

cdef inline word bit(integer position) noexcept:
    return (<word> 1) << position

cdef inline integer as_integer(word mask) noexcept:
    return <integer> mask

cdef inline word as_word(integer mask) noexcept:
    return <word> mask

cdef inline word below(integer position) noexcept:
    if position >= 64:
        return ~(<word> 0)
    return 0 if position <= 0 else bit(position) - 1

cdef inline word shifted(word mask, integer distance) noexcept:
    if distance >= 64 or distance <= -64:
        return 0
    return mask << distance if distance >= 0 else mask >> -distance

cdef inline integer ceiling_divide(integer dividend, integer divisor) noexcept:
    return -floor_divide(-dividend, divisor)

cdef inline word scramble(word state) noexcept:
    state += 0x9E3779B97F4A7C15ULL
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9ULL
    state = (state ^ (state >> 27)) * 0x94D049BB133111EBULL
    return state ^ (state >> 31)
