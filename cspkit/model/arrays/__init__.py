"""Arrays of expressions."""

from cspkit.model.arrays.array import Array, as_array, element
from cspkit.model.arrays.packed import PackedArray

__all__ = ["Array", "PackedArray", "as_array", "element"]
