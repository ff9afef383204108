"""What the CPU gives the compiled engine, for when the engine is interpreted.

`machine.pxd` has the same functions in C. There an array is a raw pointer, and `memory`, a list
that its owner holds, is what keeps it alive. Here it is a memoryview, which checks every index.
Compiled integers wrap and `1 << n` is 32 bits wide, so the engine uses `bit`, `floor_divide` and
the others below wherever Python and C would differ.

Compiled, `longs` and `ints` copy a short tuple with no NumPy array at all, ten times as quickly.
"""

from typing import Any

import numpy as np

ALL = 2**64 - 1


def pin(memory: list[Any], values: Any, kind: str) -> Any:
    """A NumPy array, kept in `memory`: `values` zeros if that is a number, else the values.

    An array that already has the right type is shared, not copied.
    """
    if isinstance(values, int):
        array = np.zeros(values, kind)
    else:
        array = np.asarray(values, kind, "C").reshape(-1)
        array = array if array.flags.writeable else array.copy()
    memory.append(array)
    return array


def words(memory: list[Any], values: Any) -> Any:
    """Unsigned 64-bit integers."""
    return memoryview(pin(memory, values, "Q"))


def longs(memory: list[Any], values: Any) -> Any:
    """Signed 64-bit integers."""
    return memoryview(pin(memory, values, "q"))


def ints(memory: list[Any], values: Any) -> Any:
    """Signed 32-bit integers."""
    return memoryview(pin(memory, values, "i"))


def doubles(memory: list[Any], values: Any) -> Any:
    return memoryview(pin(memory, values, "d"))


def bit(position: int) -> int:
    """A word with one bit set, at a position from 0 to 63."""
    assert 0 <= position < 64
    return 1 << position


def as_integer(mask: int) -> int:
    """The signed integer with the same 64 bits, so that a mask can be kept among numbers."""
    return ((mask + 2**63) & ALL) - 2**63


def as_word(mask: int) -> int:
    """The opposite of `as_integer`."""
    return mask & ALL


def below(position: int) -> int:
    """A word with every bit under the position set; any position will do."""
    return (1 << max(0, min(position, 64))) - 1


def shifted(mask: int, distance: int) -> int:
    """The word moved up, or down if the distance is negative; any distance will do."""
    if abs(distance) >= 64:
        return 0
    return (mask << distance) & ALL if distance >= 0 else mask >> -distance


def popcount(mask: int) -> int:
    return mask.bit_count()


def lowest(mask: int) -> int:
    """The position of the lowest set bit of a word that is not zero."""
    assert mask
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    """The position of the highest set bit of a word that is not zero."""
    assert mask
    return mask.bit_length() - 1


def floor_divide(dividend: int, divisor: int) -> int:
    return dividend // divisor


def ceiling_divide(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def scramble(state: int) -> int:
    """A well-mixed word for any word: the output step of Steele, Lea and Flood's SplitMix64."""
    state = (state + 0x9E3779B97F4A7C15) & ALL
    state = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & ALL
    state = ((state ^ (state >> 27)) * 0x94D049BB133111EB) & ALL
    return state ^ (state >> 31)


def prefetch(array: Any, index: int) -> None:
    """Hint that a word of the array will soon be read."""
