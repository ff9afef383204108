"""A board and its pieces, declared as an exact cover.

Each placement of a piece is an option. Each cell is an item, and so is each piece whose number of
copies is limited. Copies of a piece are alike, so exchanging two makes no new tiling.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

from cspkit.budget import Budget, Stats
from cspkit.errors import InputError, LimitReached, ModelError
from cspkit.files import FilePath
from cspkit.model.exact_cover import ExactCover
from cspkit.model.expressions import Sum
from cspkit.puzzles.tiling.reading import board_from, copies_from, pieces_from
from cspkit.puzzles.tiling.shapes import (
    Cell,
    Piece,
    Placement,
    as_shape,
    bounds,
    motions,
    positions,
)
from cspkit.puzzles.tiling.solution import Tiling
from cspkit.puzzles.tiling.symmetry import Kind, orbits, symmetries
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

MOST_ENTRIES = 1_000_000  # cells in all the placements together
SPARE_SECONDS = 5


class Puzzle:
    """`board` is a size such as "6x10", a drawing, or cells. `pieces` is the name of a set, a
    drawing, or `Piece`s; `copies`, if given, replaces each one's own number: "any" sets no limit.

    Pieces may be rotated unless `rotate` is false. Flat ones may then be turned over too, and solid
    ones may not be mirrored, unless `reflect` says otherwise. The questions take the keywords of
    `csp.solve`, and raise `csp.LimitReached` if cut short. `stats` is the last one's.
    """

    def __init__(
        self,
        board: str | Iterable[Cell],
        pieces: str | Iterable[Piece] = "pentominoes",
        *,
        copies: int | tuple[int, int | None] | str | None = None,
        rotate: bool = True,
        reflect: bool | None = None,
    ) -> None:
        cells = board_from(board) if isinstance(board, str) else as_shape(board, "the board")
        listed = pieces_from(pieces) if isinstance(pieces, str) else list(pieces)
        if not all(isinstance(piece, Piece) for piece in listed):
            raise ModelError("the pieces must be the name of a set, a drawing, or a list of Piece")
        if len({piece.name for piece in listed}) < len(listed):
            raise ModelError("two pieces have the same name; rename one, or give it more copies")
        if copies is not None:
            number = copies_from(copies) if isinstance(copies, str) else copies
            listed = [replace(piece, copies=number) for piece in listed]
        shapes = [cells, *(piece.cells for piece in listed)]
        dimensions = max(len(cell) for shape in shapes for cell in shape)
        self.board = tuple((0, *cell)[-dimensions:] for cell in cells)
        self.pieces, self.stats = tuple(listed), Stats()
        reflect = rotate and dimensions == 2 if reflect is None else reflect
        self._kinds: dict[str, Kind] = {}
        for piece in listed:
            shape = [(0, *cell)[-dimensions:] for cell in piece.cells]
            turned = frozenset(each.turn(shape) for each in motions(dimensions, rotate, reflect))
            low, high = bounds(piece.copies)
            self._kinds[piece.name] = Kind(
                turned, low, max(low, len(cells)) if high is None else high
            )
        self._placements: list[Placement] | None = None
        self._total: int | None = None  # the count, which counting distinct tilings starts from

    def model(self) -> ExactCover:
        """The puzzle as a new model, whose options are named by `Placement`s."""
        return self._whole(Budget())

    def solve(self, **keywords: Unpack[Keywords]) -> Tiling | None:
        """One tiling, or None if there is none."""
        with self._question(keywords) as budget:
            if self.obstacle():
                return None
            cover = self._whole(budget)
            with self._solver(cover, keywords, budget) as solver:
                result = solver.solve()
            if not result.complete:
                raise LimitReached("the search gave up" if budget.remaining() > 0 else None)
            return Tiling(tuple(cover.chosen(result))) if result else None

    def solutions(
        self, *, distinct: bool = False, **keywords: Unpack[Keywords]
    ) -> Iterator[Tiling]:
        """Each tiling, lazily; if `distinct`, one of each set that are alike under symmetry."""
        with self._question(keywords) as budget:
            if self.obstacle():
                return
            cover = self._whole(budget)
            others = symmetries(self.board, self._kinds, budget.check)[1:] if distinct else []
            with self._solver(cover, keywords, budget) as solver:
                for solution in solver.solutions():
                    chosen = cover.chosen(solution)
                    images = (sorted(map(symmetry.image, chosen)) for symmetry in others)
                    if all(sorted(chosen) <= image for image in images):
                        budget.stats.solutions += 1
                        yield Tiling(tuple(chosen))

    def count(
        self,
        *,
        distinct: bool = False,
        checkpoint: FilePath | None = None,
        **keywords: Unpack[Keywords],
    ) -> int:
        """How many tilings `solutions` would give.

        A `checkpoint` keeps the count of all tilings, which is most of a `distinct` count too.
        """
        with self._question(keywords) as budget:
            if self.obstacle():
                return 0
            group = symmetries(self.board, self._kinds, budget.check) if distinct else []
            try:
                if self._total is None or not distinct:
                    cover = self._whole(budget)
                    with self._solver(cover, keywords, budget) as solver:
                        self._total = solver.count(checkpoint=checkpoint)
            except LimitReached as cut:
                budget.stats.solutions = -(-cut.count // max(len(group), 1))
                raise
            total = self._total
            budget.stats.solutions = -(-total // max(len(group), 1))
            for symmetry in group[1:] if total else ():
                cover = self._cover(dict(enumerate(orbits(symmetry, self._place(budget)))), budget)
                # An orbit that has several copies of a piece takes this beyond exact cover.
                with self._solver(cover, {"progress": lambda _: budget.check()}, budget) as solver:
                    total += solver.count()
            budget.stats.solutions = total // max(len(group), 1)
            return budget.stats.solutions

    def obstacle(self) -> str | None:
        """Why the areas alone rule out a tiling, if they do."""
        area, least, most = len(self.board), 0, 0
        reachable = 1  # bit k is set if some choice of pieces has k cells
        for piece in self.pieces:
            size, (_, low, high) = len(piece.cells), self._kinds[piece.name]
            least, most = least + low * size, most + high * size
            reachable = reachable << low * size if least <= area else 0
            for _ in range(min(high - low, area // size)):
                reachable = (reachable | reachable << size) & ((2 << area) - 1)
        if reachable >> area & 1:
            return None
        if least <= area <= most:
            return f"no choice of the pieces adds up to the board's {area:,} cells"
        have = (
            f"{least:,}"
            if least == most
            else f"at least {least:,}"
            if least > area
            else f"at most {most:,}"
        )
        return f"the board has {area:,} cells, and the pieces have {have}"

    def _place(self, budget: Budget) -> list[Placement]:
        if self._placements is None:
            found, entries, board = [], 0, dict.fromkeys(self.board)
            for name, kind in self._kinds.items():
                for shape in sorted(kind.orientations):
                    for cells in positions(shape, board, budget.check):
                        found.append(Placement(name, cells))
                        if (entries := entries + len(cells)) > MOST_ENTRIES:
                            raise InputError(
                                f"the pieces' placements have over {MOST_ENTRIES:,} cells in all, "
                                "which is the limit; use a smaller board or fewer pieces"
                            )
            self._placements = found
        return self._placements

    def _whole(self, budget: Budget) -> ExactCover:
        return self._cover({each: [each] for each in self._place(budget)}, budget)

    def _cover(self, groups: Mapping[Any, list[Placement]], budget: Budget) -> ExactCover:
        """The model in which the placements of a group are chosen together."""
        limits = self._limits()
        options, uses = {}, {}
        for name, group in groups.items():
            budget.check()
            used = Counter(each.piece for each in group if each.piece in limits)
            if all(times <= limits[piece][1] for piece, times in used.items()):
                options[name], uses[name] = [cell for each in group for cell in each.cells], used
        weighted = {piece for used in uses.values() for piece, times in used.items() if times > 1}
        simple = {piece: limit for piece, limit in limits.items() if piece not in weighted}
        # Ties go to the first item. Sweeping along the longest side keeps the edge of what is
        # covered short, so that the search meets the same remainders again.
        extents = [max(values) - min(values) for values in zip(*self.board, strict=True)]
        axes = sorted(range(len(extents)), key=lambda axis: -extents[axis])
        cells = sorted(self.board, key=lambda cell: [cell[axis] for axis in axes])
        items = {
            name: [*(p for p in uses[name] if p in simple), *options[name]] for name in options
        }
        with budget.in_force():
            cover = ExactCover(items, primary=[*cells, *simple], multiplicity=simple)
        for piece in sorted(weighted):
            total = Sum(*(used[piece] * cover.option(n) for n, used in uses.items() if used[piece]))
            low, high = limits[piece]
            cover.add(total == low if low == high else [total >= low, total <= high])
        return cover

    def _limits(self) -> dict[str, tuple[int, int]]:
        """The bounds on each piece's copies, where the board's area does not imply them."""
        limits = {}
        for piece in self.pieces:
            (_, low, high), fit = self._kinds[piece.name], len(self.board) // len(piece.cells)
            if high < fit or low > (fit if len(self.pieces) == 1 else 0):
                limits[piece.name] = (low, high)
        return limits

    @contextmanager
    def _question(self, keywords: Keywords) -> Iterator[Budget]:
        """One clock and one tally for all the models that a question takes."""
        options = Options.of(keywords)
        budget = Budget(options.time_limit, options.progress)
        self.stats = budget.stats
        try:
            yield budget
        except LimitReached as cut:
            cut.count, cut.solutions = budget.stats.solutions, ()
            raise
        finally:
            budget.stats.seconds = time.perf_counter() - budget.started

    @contextmanager
    def _solver(self, cover: ExactCover, keywords: Keywords, budget: Budget) -> Iterator[Solver]:
        limited: Keywords = {**keywords, "time_limit": budget.time_left()}
        solver = Solver(cover, **limited)
        try:
            yield solver
        finally:
            budget.stats.backend = budget.stats.backend or solver.stats.backend
            budget.stats.details = budget.stats.details or solver.stats.details
            budget.stats.nodes += solver.stats.nodes
            budget.stats.failures += solver.stats.failures


def distinct_if_quick(puzzle: Puzzle, time_limit: float | None) -> int | None:
    """After a count: the count up to symmetry, unless it takes much longer than that one did."""
    spent = puzzle.stats.seconds
    left = float("inf") if time_limit is None else max(time_limit - spent, 0)
    try:
        return puzzle.count(distinct=True, time_limit=min(spent + SPARE_SECONDS, left))
    except LimitReached:
        return None
