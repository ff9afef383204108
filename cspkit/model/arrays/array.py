"""`Array`: expressions indexed and broadcast as NumPy's numbers are."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from cspkit.errors import ModelError
from cspkit.model.element import Element, where
from cspkit.model.expressions import (
    And,
    Expression,
    Kind,
    Maximum,
    Minimum,
    Or,
    Product,
    Sum,
    Variable,
    as_expression,
    is_condition,
)
from cspkit.model.expressions.base import ManyExpressions, builds
from cspkit.model.expressions.ufuncs import apply_ufunc
from cspkit.model.source import used_as_bool

Objects = NDArray[np.object_]
Axis = int | tuple[int, ...] | None
Rearrange = Callable[[NDArray[Any]], Any]

# NumPy's functions that need to know the values, and what says the same of unknowns.
_IN_PLACE_OF = {
    "array_equal": "(a == b).all()",
    "count_nonzero": "(a != 0).sum()",
    "isin": "a.isin(values)",
    "mean": "a.sum(), and multiply the other side by a.size",
    "sort": "csp.Ordered(a) to require an order",
    "unique": "csp.AllDifferent(a) or csp.NValues(a)",
}


def _elementwise(function: Callable[[Any, Any], Any], swap: bool = False) -> Callable[..., Array]:
    def method(self: Array, other: Any) -> Array:
        if isinstance(other, tuple) and self._symbolic():
            other = as_expression(other)  # a tuple can be a value
        pair = (self._objects(), as_array(other)._objects())
        try:
            np.broadcast_shapes(pair[0].shape, pair[1].shape)
        except ValueError:
            raise ModelError(f"shapes {pair[0].shape} and {pair[1].shape} do not match") from None
        left, right = np.broadcast_arrays(*(reversed(pair) if swap else pair))
        return Array(object_array(map(function, left.flat, right.flat), left.shape))

    return method


class Array(ManyExpressions):
    """An n-dimensional array of expressions. `Model.array` makes one, as does `Array([x, y])`."""

    __array_ufunc__ = apply_ufunc

    def __init__(self, items: Any, /) -> None:
        ready = isinstance(items, np.ndarray) and items.dtype == object
        self._items: Objects = items if ready else as_array(items)._objects()

    def _objects(self) -> Objects:
        return self._items

    def _rearranged(self, rearrange: Rearrange) -> Any:
        items = rearrange(self._items)
        return Array(items) if isinstance(items, np.ndarray) else items

    def _symbolic(self) -> bool:
        return any(as_expression(item).kind is Kind.SYMBOLIC for item in self._objects().flat)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._items.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        for part in keys:
            if isinstance(part, (Expression, Array)):
                _refuse_masks(self, keys)
                return _look_up(self, keys)
        return self._rearranged(lambda items: items[key])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Objects:
        return self._objects().copy()

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        """`np.fliplr(grid)`, `np.concatenate([a, b])` and their like give arrays of ours."""
        if function.__name__ in ("sum", "prod", "all", "any", "min", "max"):
            return getattr(args[0], function.__name__)(*args[1:], **keywords)
        if function is np.where and len(args) == 3:
            spread = np.broadcast_arrays(*(as_array(each)._objects() for each in args))
            return Array(object_array(map(where, *(each.flat for each in spread)), spread[0].shape))
        unwrapped = {name: _unwrapped(value) for name, value in keywords.items()}
        try:
            return _wrapped(function(*_unwrapped(args), **unwrapped))
        except ModelError as error:
            name = function.__name__
            advice = f"; write {_IN_PLACE_OF[name]}" if name in _IN_PLACE_OF else ""
            raise ModelError(f"np.{name} cannot work on these variables{advice}") from error

    def __bool__(self) -> NoReturn:
        raise used_as_bool()

    def __repr__(self) -> str:
        return np.array2string(self._objects(), separator=", ")

    __hash__ = object.__hash__

    @property
    def T(self) -> Any:
        return self.transpose()

    @property
    def flat(self) -> Any:
        return self.ravel()

    def transpose(self, *axes: Any) -> Any:
        return self._rearranged(lambda items: items.transpose(*axes))

    def swapaxes(self, first: int, second: int, /) -> Any:
        return self._rearranged(lambda items: items.swapaxes(first, second))

    def reshape(self, *shape: Any) -> Any:
        return self._rearranged(lambda items: items.reshape(*shape))

    def ravel(self) -> Any:
        return self.reshape(-1)

    flatten = ravel

    def diagonal(self, offset: int = 0) -> Any:
        return self._rearranged(lambda items: items.diagonal(offset))

    def tolist(self) -> Any:
        return self._objects().tolist()

    def map(self, function: Callable[[Any], Any], /) -> Array:
        """The array of `function(item)`."""
        return Array(object_array(map(function, self._objects().flat), self.shape))

    def _reduce(self, combine: Callable[..., Expression], axis: Axis) -> Any:
        items = self._objects()
        if axis is None:
            return combine(*items.flat)
        axes = axis if isinstance(axis, tuple) else (axis,)
        lines = np.moveaxis(items, axes, range(-len(axes), 0))
        shape = lines.shape[: self.ndim - len(axes)]
        combined = [combine(*lines[(*place, ...)].flat) for place in np.ndindex(shape)]
        return Array(object_array(combined, shape)) if shape else combined[0]

    def sum(self, axis: Axis = None) -> Any:
        return self._reduce(Sum, axis)

    def prod(self, axis: Axis = None) -> Any:
        return self._reduce(Product, axis)

    def all(self, axis: Axis = None) -> Any:
        return self._reduce(And, axis)

    def any(self, axis: Axis = None) -> Any:
        return self._reduce(Or, axis)

    def min(self, axis: Axis = None) -> Any:
        return self._reduce(Minimum, axis)

    def max(self, axis: Axis = None) -> Any:
        return self._reduce(Maximum, axis)

    def __matmul__(self, other: Any) -> Any:
        right = as_array(other)
        if right.ndim == 1:
            return (self * right).sum(axis=-1)
        return (self[..., None] * right).sum(axis=-2)

    def __rmatmul__(self, other: Any) -> Any:
        return as_array(other) @ self

    def isin(self, values: Iterable[Any], /) -> Array:
        """For each item, the condition that it takes one of the values."""
        listed = values if isinstance(values, range) else list(values)
        return self.map(lambda item: as_expression(item).isin(listed))

    def __neg__(self) -> Array:
        return self.map(operator.neg)

    def __pos__(self) -> Array:
        return self.map(operator.pos)

    def __abs__(self) -> Array:
        return self.map(abs)

    def __invert__(self) -> Array:
        return self.map(lambda item: ~as_expression(item))

    __add__, __radd__ = _elementwise(operator.add), _elementwise(operator.add, swap=True)
    __sub__, __rsub__ = _elementwise(operator.sub), _elementwise(operator.sub, swap=True)
    __mul__ = __rmul__ = _elementwise(operator.mul)
    __truediv__ = __rtruediv__ = _elementwise(operator.truediv)
    __floordiv__ = _elementwise(operator.floordiv)
    __rfloordiv__ = _elementwise(operator.floordiv, swap=True)
    __mod__, __rmod__ = _elementwise(operator.mod), _elementwise(operator.mod, swap=True)
    __pow__, __rpow__ = _elementwise(operator.pow), _elementwise(operator.pow, swap=True)
    __eq__ = _elementwise(operator.eq)  # type: ignore[assignment]
    __ne__ = _elementwise(operator.ne)  # type: ignore[assignment]
    __lt__, __le__ = _elementwise(operator.lt), _elementwise(operator.le)
    __gt__, __ge__ = _elementwise(operator.gt), _elementwise(operator.ge)
    __and__ = __rand__ = _elementwise(operator.and_)
    __or__ = __ror__ = _elementwise(operator.or_)
    __xor__ = __rxor__ = _elementwise(operator.xor)
    _implies = _elementwise(lambda a, b: as_expression(a).implies(b))

    def implies(self, consequences: Any, /) -> Array:
        """For each item, the condition that if it holds, so does its partner."""
        return self._implies(consequences)


def _unwrapped(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_unwrapped, value))
    return value._objects() if isinstance(value, Array) else value


def _wrapped(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_wrapped, value))
    return Array(value) if isinstance(value, np.ndarray) and value.dtype == object else value


def object_array(items: Iterable[Any], shape: tuple[int, ...]) -> Objects:
    return np.fromiter(items, object, math.prod(shape)).reshape(shape)


def as_array(items: Any, depth: int | None = None) -> Array:
    """Nested lists as an array. Below `depth` levels, a tuple is a value and not a row."""
    if isinstance(items, Array):
        return items
    if isinstance(items, np.ndarray):
        return Array(items.astype(object))
    if depth == 0 or not isinstance(items, Iterable) or isinstance(items, str | bytes):
        return Array(object_array([items], ()))
    rows = [as_array(row, None if depth is None else depth - 1)._objects() for row in items]
    if len({row.shape for row in rows}) > 1:
        raise ModelError("the rows of an array must all have the same length")
    return Array(np.stack(rows) if rows else object_array([], (0,)))


@builds("broadcast")
def _broadcast(items: Any, operate: Callable[[Any], Any]) -> Array:
    return as_array(items).map(operate)


def element(choices: Any, /, *indices: Any) -> Any:
    """`choices[i]`, or `choices[i][j]` and so on, where the indices may be expressions."""
    if isinstance(choices, Mapping):
        raise ModelError("csp.element takes a list; for a dict, use csp.Table([key, value], ...)")
    if len(indices) == 1 and isinstance(indices[0], tuple):
        indices = indices[0]
    if not isinstance(choices, Iterable):
        raise ModelError("the list comes first: csp.element(the_list, x)")
    array = as_array(list(choices) if isinstance(choices, str) else choices, len(indices))
    variable = any(isinstance(index, Expression | Array) for index in indices)
    return _look_up(array, indices) if variable else array[indices]


def _refuse_masks(array: Array, keys: tuple[Any, ...]) -> None:
    """NumPy reads `a[a > 1]` as a selection. Here it would look up `a[0]` or `a[1]` each time."""
    for axis, key in enumerate(keys):
        if isinstance(key, Array) and key.size and key.shape == array.shape[axis:][: key.ndim]:
            items = [as_expression(item) for item in key._objects().flat]
            # 0/1 variables are ordinary indices into an axis that short.
            indices = key.shape[0] <= 2 and all(isinstance(item, Variable) for item in items)
            if all(map(is_condition, items)) and not indices:
                raise ModelError(
                    "conditions cannot select from an array before they are solved; write "
                    "np.where(conditions, a, 0), or csp.element(a, xs) if they are 0/1 indices"
                )


def _look_up(array: Array, keys: tuple[Any, ...]) -> Any:
    """Indexing where some of the keys are expressions, or arrays of them."""
    if any(isinstance(key, Array) for key in keys):
        spread = np.broadcast_arrays(*(as_array(key)._objects() for key in keys))
        looked_up = (array[place] for place in zip(*(key.flat for key in spread), strict=True))
        return Array(object_array(looked_up, spread[0].shape))
    if len(keys) > array.ndim:
        raise ModelError(f"{len(keys)} indices are too many for an array of shape {array.shape}")
    axes = [axis for axis, key in enumerate(keys) if isinstance(key, Expression)]
    items = np.moveaxis(array._objects(), axes, range(len(axes)))
    fixed = tuple(key for key in keys if not isinstance(key, Expression))
    items = items[(slice(None),) * len(axes) + fixed]
    index = keys[axes[0]]
    for axis, length in zip(axes[1:], items.shape[1:], strict=False):
        # Going through range(length) keeps a column past the edge from meaning the next row.
        index = index * length + Element(list(range(length)), keys[axis])
    rest = items.shape[len(axes) :]
    chosen = [Element(list(items[(..., *place)].flat), index) for place in np.ndindex(rest)]
    return Array(object_array(chosen, rest)) if rest else chosen[0]
