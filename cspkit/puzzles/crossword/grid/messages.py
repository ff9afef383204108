"""How messages name a cell, or many things."""

from collections.abc import Sequence


def place(row: int, col: int) -> str:
    return f"row {row + 1}, column {col + 1}"


def listed(names: Sequence[str], most: int, between: str = ", ") -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return between.join(names[:most]) + more
