"""N queens: one model, and the choice of how to ask it.

A placement is an array of the queens' columns, one for each row. Both are numbered from 0.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from cspkit.budget import Stats
from cspkit.errors import InputError, LimitReached
from cspkit.files import FilePath
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.model import Model
from cspkit.solving.results import Result
from cspkit.solving.solver import Solver

__all__ = ["count", "draw", "model", "place"]

Placed = Mapping[int, int] | Iterable[tuple[int, int]]  # from row to column, or (row, column) pairs

LOCAL_FROM = 30  # rows; below this, systematic search is quick too
LARGEST_BOARD = 100_000_000
LARGEST_SYSTEMATIC = 10_000  # beyond this, systematic search would only fill the memory


def model(n: int, placed: Placed = ()) -> Model:
    """The board's model. Its array `q` holds the column of the queen in each row."""
    _check_size(n)
    queens = Model()
    column = queens.array("q", n, range(n))
    queens.add(AllDifferent(column), name="columns")
    queens.add(AllDifferent(column + range(n)), name="rising diagonals")
    queens.add(AllDifferent(column - range(n)), name="falling diagonals")
    for row, at in _squares(placed):
        if not all(isinstance(part, Integral) and 0 <= int(part) < n for part in (row, at)):
            raise InputError(f"({row}, {at}) is off the board: rows and columns are 0 to {n - 1}")
        queens.add(column[row] == at, name=f"the queen at ({row}, {at})")
    return queens


def place(n: int, placed: Placed = (), **keywords: Any) -> Result:
    """One placement, as `result["q"]`. The keywords are `solve`'s.

    Unless a backend is named, local search goes first on all but small boards. Where it finds
    nothing, systematic search settles the question.
    """
    squares = _squares(placed)
    queens = model(n, squares)
    if keywords.get("backend", "auto") != "auto" or n < LOCAL_FROM:
        return Solver(queens, **keywords).solve()
    if n > LARGEST_SYSTEMATIC:
        return Solver(queens, **{**keywords, "backend": "local"}).solve()
    limit = keywords.get("time_limit")
    attempt: dict[str, Any] = {"backend": "local", "max_steps": 50_000}
    result = Solver(queens, **keywords | attempt).solve()
    if result.complete or "gave_up" not in result.stats.details:
        return result
    left = None if limit is None else max(0, limit - result.stats.seconds)
    proof = Solver(queens, **{**keywords, "backend": "native"}).solve(time_limit=left)
    proof.stats.seconds += result.stats.seconds
    return proof


def count(
    n: int, placed: Placed = (), *, checkpoint: FilePath | None = None, **keywords: Any
) -> int:
    """How many placements there are. A count cut short raises `LimitReached`."""
    return Census(n, placed, **keywords).count(checkpoint)


class Census:
    """A count of the placements, and in `stats` the work that it took.

    On an empty board, mirroring pairs each placement that starts left of the middle with one
    that starts right of it, so only the first of each pair is searched for.
    """

    def __init__(self, n: int, placed: Placed = (), **keywords: Any) -> None:
        squares = _squares(placed)
        _check_size(n)
        if n > LARGEST_SYSTEMATIC:  # before the model, which can take gigabytes
            raise InputError(f"counting takes boards of at most {LARGEST_SYSTEMATIC:,} rows")
        queens, self.copies = model(n, squares), 1
        if n > 1 and not squares:
            first, second = queens["q"][:2]
            queens.add(first <= (n - 1) // 2, name="the left half")
            if n % 2:  # with the first queen in the middle, the second decides the side
                queens.add((first != n // 2) | (second < n // 2), name="the left half")
            self.copies = 2
        if report := keywords.get("progress"):
            keywords["progress"] = lambda stats: report(self._whole(stats))
        self.solver = Solver(queens, **keywords)

    def count(self, checkpoint: FilePath | None = None) -> int:
        try:
            return self.copies * self.solver.count(checkpoint=checkpoint)
        except LimitReached as cut:
            cut.count *= self.copies
            raise

    @property
    def stats(self) -> Stats:
        return self._whole(self.solver.stats)

    def _whole(self, stats: Stats) -> Stats:
        return replace(stats, solutions=self.copies * stats.solutions)


def clash(placed: Placed) -> str | None:
    """Words for two placed queens that attack each other, if there are any."""
    first_on: dict[tuple[str, int], tuple[int, int]] = {}
    for square in _squares(placed):
        row, column = square
        lines = {
            "row": row,
            "column": column,
            "rising diagonal": row + column,
            "falling diagonal": row - column,
        }
        for line in lines.items():
            if (other := first_on.setdefault(line, square)) != square:
                return f"the queens at {other} and {square} share a {line[0]}"
    return None


def draw(columns: Sequence[int]) -> str:
    """The board as text, with row 0 at the top."""
    squares = range(len(columns))
    return "\n".join(" ".join("Q" if at == queen else "·" for at in squares) for queen in columns)


def _check_size(n: int) -> None:
    if not isinstance(n, Integral) or not 0 <= n <= LARGEST_BOARD:
        raise InputError(f"a board has from 0 to {LARGEST_BOARD:,} rows, not {n!r}")


def _squares(placed: Placed) -> list[tuple[int, int]]:
    pairs = placed.items() if isinstance(placed, Mapping) else placed
    try:
        return [(row, at) for row, at in pairs]
    except (TypeError, ValueError):
        raise InputError("give the queens placed as {row: column}, or as such pairs") from None
