"""NumPy's ufuncs on our objects: `np.abs(x)`, and `weights * x` with NumPy on the left."""

from typing import Any

import numpy as np

# Each ufunc's operator method, and the one to call when our object is on the right.
METHODS = {
    np.absolute: ("abs", ""),
    np.negative: ("neg", ""),
    np.invert: ("invert", ""),
    np.logical_not: ("invert", ""),
    np.add: ("add", "radd"),
    np.subtract: ("sub", "rsub"),
    np.multiply: ("mul", "rmul"),
    np.matmul: ("matmul", "rmatmul"),
    np.divide: ("truediv", "rtruediv"),
    np.floor_divide: ("floordiv", "rfloordiv"),
    np.remainder: ("mod", "rmod"),
    np.power: ("pow", "rpow"),
    np.equal: ("eq", "eq"),
    np.not_equal: ("ne", "ne"),
    np.less: ("lt", "gt"),
    np.less_equal: ("le", "ge"),
    np.greater: ("gt", "lt"),
    np.greater_equal: ("ge", "le"),
    np.bitwise_and: ("and", "rand"),
    np.logical_and: ("and", "rand"),
    np.bitwise_or: ("or", "ror"),
    np.logical_or: ("or", "ror"),
    np.bitwise_xor: ("xor", "rxor"),
    np.logical_xor: ("xor", "rxor"),
}


def apply_ufunc(self: Any, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
    """The `__array_ufunc__` of expressions and of arrays."""
    if method != "__call__" or keywords or ufunc not in METHODS:
        return NotImplemented
    reflected = inputs[0] is not self
    operator = getattr(self, f"__{METHODS[ufunc][reflected]}__", None)
    others = inputs[:1] if reflected else inputs[1:]
    # NumPy passes a scalar on as an array of no dimensions.
    others = tuple(x.item() if isinstance(x, np.ndarray) and not x.ndim else x for x in others)
    return NotImplemented if operator is None else operator(*others)
