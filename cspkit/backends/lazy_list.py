"""A list that is written out only if it is changed, or used as a whole."""

from collections import UserList
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any


class LazyList(UserList[Any]):
    """Over a `range`, its length, items, slices and `in` take no time, however long it is."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._given = items if isinstance(items, range | list) else list(items)

    @cached_property
    def data(self) -> list[Any]:  # type: ignore[override]
        return list(self._given)

    @property
    def items(self) -> Sequence[Any]:
        return self.data if "data" in vars(self) else self._given

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)

    def __reversed__(self) -> Iterator[Any]:
        return iter(self.items[::-1])

    def __contains__(self, item: object) -> bool:
        return item in self.items

    def __getitem__(self, index: Any) -> Any:
        return LazyList(self.items[index]) if isinstance(index, slice) else self.items[index]

    def copy(self) -> "LazyList":
        return self[:]  # type: ignore[no-any-return]

    __copy__ = copy
