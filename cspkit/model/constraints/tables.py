"""Constraints given by listing rows of values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cached_property
from numbers import Number
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.domains import Codes, plain
from cspkit.model.expressions import (
    And,
    Constant,
    Expression,
    Or,
    expressions,
    integer,
    warn_of_strays,
)


class Wildcard(Enum):
    ANY = "any"

    def __repr__(self) -> str:
        return "ANY"


ANY = Wildcard.ANY  # in a row, matches every value


class Rows:
    """A table's rows: the entry in row r, column c is `palette[matrix[r, c]]`.

    Equal sets of rows are one object, so a backend prepares them once for all their tables.
    """

    _known: WeakValueDictionary[Any, Rows] = WeakValueDictionary()  # noqa: RUF012

    def __init__(self, matrix: Codes, palette: Sequence[Any]) -> None:
        self.matrix, self.palette = matrix, palette
        self._scans_left = 50 if len(matrix) > 1000 else 0  # an index costs about 50 scans

    @classmethod
    def of(cls, rows: Any, width: int) -> Rows:
        if isinstance(rows, Rows):
            return rows
        numbers = isinstance(rows, np.ndarray) and rows.dtype.kind in "iu" and rows.size
        if numbers and rows.shape[1:] == (width,):
            key: Any = (rows.shape, rows.dtype, rows.tobytes())
        else:
            key = rows = (width, *_listed(rows, width))
        try:
            found = cls._known.get(key)
        except TypeError as error:
            raise ModelError(f"the values in a table must be hashable ({error})") from None
        if found is None:
            found = cls._from_array(rows) if key is not rows else cls._from_rows(rows[1:], width)
            cls._known[key] = found
        return found

    @classmethod
    def _from_array(cls, rows: Any) -> Rows:
        low, high = int(rows.min()), int(rows.max())
        if high - low < 2**16 and high < 2**62:
            return cls(rows.astype(np.int64) - low, range(low, high + 1))
        palette, matrix = np.unique(rows, return_inverse=True)
        return cls(matrix.reshape(rows.shape), palette.tolist())

    @classmethod
    def _from_rows(cls, rows: Sequence[Sequence[Any]], width: int) -> Rows:
        numbers: dict[Any, int] = {}
        entries = [numbers.setdefault(value, len(numbers)) for row in rows for value in row]
        if any(isinstance(value, Expression) for value in numbers):
            raise ModelError("a table's rows hold values, not variables")
        matrix = np.array(entries, dtype=np.int64).reshape(len(rows), width)
        return cls(matrix, [plain(value) for value in numbers])

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, row: int) -> tuple[Any, ...]:
        return tuple(self.palette[entry] for entry in self.matrix[row].tolist())

    @cached_property
    def _by_wildcards(self) -> dict[tuple[int, ...], set[tuple[Any, ...]]]:
        """For each choice of columns that some row fixes, what rows fix them to."""
        groups: dict[tuple[int, ...], set[tuple[Any, ...]]] = {}
        for number in paced(range(len(self))):
            row = self[number]
            fixed = tuple(column for column, value in enumerate(row) if value is not ANY)
            groups.setdefault(fixed, set()).add(tuple(row[column] for column in fixed))
        return groups

    @cached_property
    def symbols(self) -> set[Any]:
        """The values that are not numbers."""
        palette = () if isinstance(self.palette, range) else self.palette
        return {value for value in palette if not isinstance(value, Number | Wildcard)}

    @cached_property
    def _entries(self) -> dict[Any, int]:
        return {value: entry for entry, value in enumerate(self.palette)}

    def __contains__(self, values: Sequence[Any]) -> bool:
        if self._scans_left:
            self._scans_left -= 1
            wanted = [self._entries.get(value, -1) for value in values]
            matches = (self.matrix == wanted) | (self.matrix == self._entries.get(ANY, -1))
            return bool(matches.all(axis=1).any())
        return any(
            tuple([values[column] for column in fixed]) in rows
            for fixed, rows in self._by_wildcards.items()
        )


def _listed(rows: Iterable[Any], width: int) -> list[Sequence[Any]]:
    if isinstance(rows, set | frozenset):  # a set's order changes from run to run
        rows = sorted(rows, key=repr)
    listed: list[Sequence[Any]] = [
        row if isinstance(row, str | tuple) else tuple(row) if isinstance(row, Iterable) else (row,)
        for row in rows
    ]
    if set(map(len, listed)) - {width}:
        number, row = next(pair for pair in enumerate(listed) if len(pair[1]) != width)
        raise ModelError(f"row {number} of the table, {row!r}, must have {width} values")
    return listed


class Table(GlobalConstraint):
    """The variables' values are one of the rows; `index`, if given, is that row's number.

    A row is any sequence (a word is a row of letters), and `ANY` in it matches every value.
    """

    def __init__(self, variables: Any, rows: Any, index: Any = None) -> None:
        columns = expressions(variables)
        self.width, self.indexed = len(columns), index is not None
        self.rows = Rows.of(rows, self.width)
        super().__init__([*columns, integer(index)] if self.indexed else columns)
        warn_of_strays(self.rows.symbols, columns, "the table's rows")

    def holds(self, values: Sequence[Any]) -> bool:
        if not self.indexed:
            return values in self.rows
        return 0 <= values[-1] < len(self.rows) and all(
            entry is ANY or entry == value
            for entry, value in zip(self.rows[int(values[-1])], values, strict=False)
        )

    def decompose(self) -> Expression:
        matches = []
        for number in paced(range(len(self.rows))):
            entries = zip(self.operands, (*self.rows[number], number), strict=False)
            matches.append(And(*(x == Constant(value) for x, value in entries if value is not ANY)))
        return Or(*matches)

    def _describe(self, *texts: str) -> str:
        index = [f"index={texts[-1]}"] if self.indexed else []
        return self._written(texts[: self.width], f"{len(self.rows):,} rows", *index)


class NegativeTable(Table):
    """The variables' values are none of the rows."""

    def __init__(self, variables: Any, rows: Any) -> None:
        super().__init__(variables, rows)

    def holds(self, values: Sequence[Any]) -> bool:
        return values not in self.rows

    def decompose(self) -> Expression:
        return ~super().decompose()
