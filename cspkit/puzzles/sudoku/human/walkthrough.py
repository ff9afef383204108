"""A whole solution, step by step, and the grade that it earns.

Ratings follow the scale of Nicolas Juillerat's Sudoku Explainer, which solvers already know.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from cspkit.errors import LimitReached, WrongAnswer
from cspkit.puzzles.sudoku.batch import Batch
from cspkit.puzzles.sudoku.batch_solving import Answer, Outcomes, Search, solve_batch
from cspkit.puzzles.sudoku.human import basics, chains, sums
from cspkit.puzzles.sudoku.human.board import Board, Mark, Move, listing, members
from cspkit.puzzles.sudoku.puzzle import Puzzle

GUESS = 8.5

# A technique may count on every earlier one having found nothing.
TECHNIQUES: list[tuple[float, Callable[[Board], Iterator[Move]]]] = [
    (1.0, basics.last_cell),
    (1.2, partial(basics.hidden_single, in_boxes=True)),
    (1.5, partial(basics.hidden_single, in_boxes=False)),
    (1.6, sums.cage_sum),
    (1.7, partial(basics.locked_candidates, pointing=True, direct=True)),
    (1.9, partial(basics.locked_candidates, pointing=False, direct=True)),
    (2.0, partial(basics.hidden_subset, number=2, direct=True)),
    (2.3, basics.naked_single),
    (2.5, partial(basics.hidden_subset, number=3, direct=True)),
    (2.6, partial(basics.locked_candidates, pointing=True)),
    (2.7, sums.cage_needs),
    (2.8, partial(basics.locked_candidates, pointing=False)),
    (2.9, sums.rule_of_45),
    (3.0, partial(basics.naked_subset, number=2)),
    (3.2, partial(basics.fish, number=2)),
    (3.4, partial(basics.hidden_subset, number=2)),
    (3.6, partial(basics.naked_subset, number=3)),
    (3.8, partial(basics.fish, number=3)),
    (4.0, partial(basics.hidden_subset, number=3)),
    (4.0, partial(chains.chain, technique="turbot fish", in_units=True, in_cells=False, longest=4)),
    (4.2, partial(chains.wing, pivot_size=2)),
    (4.4, partial(chains.wing, pivot_size=3)),
    (5.0, partial(basics.naked_subset, number=4)),
    (5.2, partial(basics.fish, number=4)),
    (5.4, partial(basics.hidden_subset, number=4)),
    (6.5, partial(chains.chain, technique="X-chain", in_units=True, in_cells=False)),
    (6.6, partial(chains.chain, technique="XY-chain", in_units=False, in_cells=True)),
    (7.0, partial(chains.chain, technique="alternating chain", in_units=True, in_cells=True)),
]

# The highest grade of each level.
LEVELS = {"easy": 1.6, "medium": 2.9, "hard": 5.4, "expert": 7.0, "extreme": GUESS}


def level_of(grade: float) -> str:
    return next(level for level, ceiling in LEVELS.items() if grade <= ceiling)


@dataclass(frozen=True)
class Step:
    """`placed` and `removed` hold (row, column, value), with rows and columns counted from 0."""

    technique: str
    rating: float
    text: str
    placed: tuple[tuple[int, int, int], ...]
    removed: tuple[tuple[int, int, int], ...]

    def __str__(self) -> str:
        return f"{self.technique[0].upper()}{self.technique[1:]}: {self.text}."


@dataclass(frozen=True)
class Explanation:
    """The steps to `answer`'s solution. A puzzle with no solution has no steps and no grade."""

    answer: Answer
    steps: tuple[Step, ...]

    @property
    def hardest(self) -> Step | None:
        return max(self.steps, key=lambda step: step.rating, default=None)

    @property
    def grade(self) -> float | None:
        return self.hardest.rating if self.hardest else 0.0 if self.answer else None

    @property
    def level(self) -> str | None:
        return None if self.grade is None else level_of(self.grade)

    @property
    def summary(self) -> str:
        if not self.answer:
            return "No solution" + (f": {self.answer.clash}." if self.answer.clash else ".")
        if self.hardest is None:
            return "The grid is already full."
        guesses = sum(step.technique == "guess" for step in self.steps)
        text = f"Grade {self.grade} ({self.level}); "
        if guesses:
            text += f"it takes {guesses} guess{'es' * (guesses > 1)}."
        else:
            text += f"no guesses; the hardest step is {self.hardest.technique}."
        return text + " The puzzle has more than one solution." * (not self.answer.unique)

    def __str__(self) -> str:
        lines = [f"{number:3}. {step}" for number, step in enumerate(self.steps, 1)]
        return "\n".join([*lines, self.summary])


def reasoning(
    board: Board, ceiling: float = math.inf, check: Callable[[], None] = lambda: None
) -> Iterator[tuple[float, Move]]:
    """Make the easiest move, again and again, until none is rated within the ceiling."""
    while board.empty:
        for rating, technique in TECHNIQUES:
            check()
            if rating <= ceiling and (move := next(technique(board), None)):
                board.apply(move)
                yield rating, move
                break
        else:
            return


def grade_within(puzzle: Puzzle, ceiling: float, check: Callable[[], None]) -> float:
    """The grade of a puzzle that has a solution, or `GUESS` if it is above the ceiling."""
    board = Board(puzzle)
    grade = max((rating for rating, _ in reasoning(board, ceiling, check)), default=0.0)
    return GUESS if board.empty else grade


def solve_and_explain(batch: Batch, search: Search) -> tuple[Outcomes, Explanation | None]:
    """For a batch of one puzzle. There is no explanation if a limit was reached."""
    outcomes = solve_batch(batch, 2, search)
    try:
        if outcomes.complete[0]:
            return outcomes, _explain(outcomes.answer(0), search.check)
    except LimitReached:
        outcomes.complete[0] = False
    return outcomes, None


def _explain(answer: Answer, check: Callable[[], None]) -> Explanation:
    """Each step is checked against the solution, which only a guess is allowed to look at."""
    if not answer:
        return Explanation(answer, ())
    board, solution, steps = Board(answer.puzzle), answer.solutions[0].ravel().tolist(), []
    while board.empty:
        for rating, move in reasoning(board, check=check):
            wrong = any(solution[cell] != value for cell, value in move.placed)
            if wrong or any(solution[cell] == value for cell, value in move.removed):
                raise WrongAnswer(f"the {move.technique} technique went wrong: {move.reason}")
            steps.append(_step(board, rating, move))
        if board.empty:
            move = _guess(board, solution)
            board.apply(move)
            steps.append(_step(board, GUESS, move))
    return Explanation(answer, tuple(steps))


def _guess(board: Board, solution: Sequence[int]) -> Move:
    cell = min(members(board.empty), key=lambda cell: board.candidates[cell].bit_count())
    reason = (
        f"no technique here applies, so we must guess; {board.name(cell)} is "
        f"{listing(members(board.candidates[cell]), 'or')}, and {solution[cell]} will work out"
    )
    return Move("guess", reason, ((cell, solution[cell]),))


def _step(board: Board, rating: float, move: Move) -> Step:
    def located(marks: Sequence[Mark]) -> tuple[tuple[int, int, int], ...]:
        return tuple((cell // board.size, cell % board.size, value) for cell, value in marks)

    losses: dict[str, list[int]] = {}  # the values that each list of cells loses
    by_value = sorted(move.removed, key=lambda mark: mark[::-1])
    for value, marks in groupby(by_value, key=lambda mark: mark[1]):
        losses.setdefault(listing(board.name(cell) for cell, _ in marks), []).append(value)
    removals = [f"{listing(values)} from {cells}" for cells, values in losses.items()]
    effects = [f"remove {'; '.join(removals)}"] if removals else []
    effects += [f"put {value} in {board.name(cell)}" for cell, value in move.placed]
    effect = ", and ".join(effects)
    text = f"{move.reason}. {effect[0].upper()}{effect[1:]}"
    return Step(move.technique, rating, text, located(move.placed), located(move.removed))
