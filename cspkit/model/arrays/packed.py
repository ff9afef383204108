"""An array of variables, even with constants added, as only ids and offsets in NumPy arrays.

It makes a variable object when one is asked for, so ten million queens are declared at once.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.model.arrays.array import Array, Objects, Rearrange, object_array
from cspkit.model.domains import Codes, Domain
from cspkit.model.variables import Block, Variables

MAX_OFFSET = 2**40  # larger constants make ordinary sums, whose overflow is checked


class PackedArray(Array):
    """Variables of one block, each plus a constant: `owner[ids[i]] + offsets[i]`."""

    def __init__(
        self, owner: Variables, domain: Domain, ids: NDArray[np.int32], offsets: Codes | None = None
    ) -> None:
        self.owner, self.domain, self.ids, self.offsets = owner, domain, ids, offsets

    @classmethod
    def of(cls, block: Block) -> PackedArray:
        ids = np.arange(block.first, block.first + block.size, dtype=np.int32)
        return cls(block.owner, block.domain, ids.reshape(block.shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.ids.shape

    def _objects(self) -> Objects:
        items: Iterable[Any] = map(self.owner.__getitem__, self.ids.ravel().tolist())
        if self.offsets is not None:
            items = map(operator.add, items, self.offsets.ravel().tolist())
        return object_array(items, self.shape)

    def _rearranged(self, rearrange: Rearrange) -> Any:
        ids = rearrange(self.ids)
        offsets = None if self.offsets is None else rearrange(self.offsets)
        if isinstance(ids, np.ndarray):
            return PackedArray(self.owner, self.domain, ids, offsets)
        variable = self.owner[int(ids)]
        return variable if offsets is None else variable + int(offsets)

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int and self.ids.ndim == 1 and self.offsets is None:
            return self.owner[self.ids.item(key)]  # a short cut for q[i]
        return super().__getitem__(key)

    def __repr__(self) -> str:
        if self.size <= 1000:
            return super().__repr__()
        return f"[{self.flat[0]}, {self.flat[1]}, ..., {self.flat[-1]}]"

    def _shifted(self, other: Any, sign: int) -> PackedArray | None:
        shift = _small_integers(other) if self.domain.integer else None
        if shift is None:
            return None
        shift *= sign
        try:
            ids, offsets = np.broadcast_arrays(
                self.ids, shift if self.offsets is None else self.offsets + shift
            )
        except ValueError:
            return None
        return PackedArray(self.owner, self.domain, ids, offsets)

    def __add__(self, other: Any) -> Array:
        shifted = self._shifted(other, 1)
        return super().__add__(other) if shifted is None else shifted

    def __radd__(self, other: Any) -> Array:
        shifted = self._shifted(other, 1)
        return super().__radd__(other) if shifted is None else shifted

    def __sub__(self, other: Any) -> Array:
        shifted = self._shifted(other, -1)
        return super().__sub__(other) if shifted is None else shifted


def _small_integers(values: Any) -> Codes | None:
    """A fresh array of the values, if they are all integers that can serve as offsets."""
    if isinstance(values, range):
        small = max(abs(values.start), abs(values.stop), abs(values.step)) <= MAX_OFFSET
        return np.arange(values.start, values.stop, values.step, dtype=np.int64) if small else None
    if isinstance(values, list | tuple) and all(type(value) is int for value in values):
        values = np.array(values)
    if not isinstance(values, int | np.integer | np.ndarray):
        return None
    array = np.asarray(values)
    if array.dtype.kind not in "iu" or array.size == 0:
        return None
    return (
        array.astype(np.int64) if -MAX_OFFSET <= array.min() <= array.max() <= MAX_OFFSET else None
    )
