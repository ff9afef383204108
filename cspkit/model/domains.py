"""A variable's values, and the integer code by which backends know each one.

Integers that lie close together are their own codes. Any other value's code is its position in
the domain, so that a backend never sees a word, a colour or a sparse set of large numbers.
"""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.errors import ModelError

Codes = NDArray[np.int64]

LARGEST = 2**62 - 1  # no backend's arithmetic may pass this, in either direction


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value it stands for."""
    return value.item() if isinstance(value, (np.generic, np.ndarray)) and not value.ndim else value


def size_of(values: Sequence[Any]) -> int:
    """`len`, for ranges of any size too."""
    if isinstance(values, range):
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    return len(values)


def is_dense(low: int, high: int, size: int) -> bool:
    """Is a bit for each integer from `low` to `high` a fair way to hold `size` of them?"""
    return high - low < max(1024, 8 * size)


class Domain:
    """Distinct values in their declared order. A `range` stays a range."""

    def __init__(self, values: range | tuple[Any, ...]) -> None:
        self.values = values
        self.size = size_of(values)
        self.integer = isinstance(values, range) or all(isinstance(v, int) for v in values)
        self.low = self.high = 0
        if self.integer and values:
            ends = (values[0], values[-1]) if isinstance(values, range) else values
            self.low, self.high = int(min(ends)), int(max(ends))
        span = self.high - self.low + 1
        close = span == self.size or (
            self.size <= 2**20 and is_dense(self.low, self.high, self.size)
        )
        far_out = self.low > LARGEST or self.high < -LARGEST or (span < 2**32 and self._overflows)
        self.direct = self.integer and close and not far_out  # is each value its own code?

    @cached_property
    def plain(self) -> bool:
        """Is each value the very same as its code, as it is not for True and 1?"""
        return self.direct and (type(self.values) is range or {*map(type, self.values)} <= {int})

    @property
    def boolean(self) -> bool:
        """Are the values Python's False and True, and not 0 and 1?"""
        return self.size <= 2 and all(type(value) is bool for value in self.values)

    @property
    def _overflows(self) -> bool:
        return max(self.high, -self.low) > LARGEST

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {value: position for position, value in enumerate(self.values)}

    def position(self, value: Any) -> int | None:
        """Where the value stands in the domain, if it does."""
        if not isinstance(self.values, range):
            try:
                return self._positions.get(value)
            except TypeError:  # not hashable
                return None
        if type(value) is int:
            return self.values.index(value) if value in self.values else None
        if isinstance(value, Number | np.bool_):
            with suppress(ValueError, OverflowError, TypeError):
                whole = int(value)  # type: ignore[arg-type]
                return self.values.index(whole) if whole == value else None
        return None

    def __contains__(self, value: Any) -> bool:
        return self.position(value) is not None

    def lacking(self, values: set[Any]) -> set[Any]:
        """Those of the values that are not in the domain."""
        if isinstance(self.values, range):
            return {value for value in values if value not in self}
        return values.difference(self._positions)

    def code(self, value: Any) -> int | None:
        """The value's code, or None if it is not in the domain."""
        position = self.position(value)
        return int(value) if self.direct and position is not None else position

    def value(self, code: int) -> Any:
        if self.plain:
            return code
        return self.values[self._positions[code] if self.direct else code]

    @cached_property
    def codes(self) -> Sequence[int]:
        """Every code, in the declared order of the values."""
        if not self.direct:
            return range(self.size)
        return self.values if isinstance(self.values, range) else tuple(map(int, self.values))

    def decode(self, codes: Codes) -> NDArray[Any]:
        """The values for an array of codes: `int64` where they fit, objects otherwise."""
        if self.direct:
            return codes
        kind = np.int64 if self.integer and not self._overflows else object
        if self.size <= 4 * codes.size:
            return np.asarray(np.fromiter(self.values, kind, self.size)[codes], dtype=kind)
        values = (self.values[code] for code in codes.ravel().tolist())
        return np.fromiter(values, kind, codes.size).reshape(codes.shape)


def read_values(values: Iterable[Any], name: str) -> range | tuple[Any, ...]:
    """What the user gave as a domain, without repeats and in a repeatable order."""
    if isinstance(values, range):
        return values
    if not isinstance(values, Iterable):
        raise ModelError(
            f"the values of {name} must be a collection, such as range(9) or a list, not {values!r}"
        )
    if isinstance(values, set | frozenset):  # a set's order changes from run to run
        try:
            values = sorted(values)
        except TypeError:
            values = sorted(values, key=repr)
    listed = [plain(value) for value in values]
    try:
        return tuple(dict.fromkeys(listed))
    except TypeError as error:
        raise ModelError(
            f"the values of {name} must be hashable ({error}); use tuples in place of lists"
        ) from None
