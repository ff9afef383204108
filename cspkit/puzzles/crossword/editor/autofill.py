"""The two tasks: filling the grid or a region, and drawing a pattern that can be filled."""

import random
from collections import deque
from collections.abc import Iterator
from functools import partial

from cspkit.puzzles.crossword.editor import theme
from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.editor.patterns import pattern
from cspkit.puzzles.crossword.editor.tasks import Outcome, Task
from cspkit.puzzles.crossword.filling.candidates import sources
from cspkit.puzzles.crossword.filling.filler import Filler, names
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.grid.crossword import Cell
from cspkit.puzzles.crossword.puzzle import Puzzle

FILL_SECONDS = 60.0
REPAIR_SECONDS = 2.0  # for a fill that keeps some of an earlier one
PATTERN_SECONDS = 15.0
TRIAL_SECONDS = 1.0  # for each pattern, to show that it has a fill
REMEMBERED = 20  # earlier fills that another must differ from


class Autofill:
    """Each method takes a draft and its task, and runs in the task's thread."""

    def __init__(self, assistant: Assistant) -> None:
        self._filler, self._random = assistant.task_filler, random.Random()
        self._earlier: deque[Puzzle] = deque(maxlen=REMEMBERED)

    def fill(
        self, draft: Draft, task: Task, cells: list[Cell] | None = None, another: bool = False
    ) -> Outcome:
        """Fill the cells, or all. Pencilled letters stay if they can, unless `another` is asked."""
        scope = set(cells_of(draft.puzzle.grid) if cells is None else cells)
        loose = draft.pencilled_letters & scope
        wanted = loose | {cell for cell in scope if not draft.at(cell)}
        if not wanted.intersection(c for entry in draft.puzzle.entries for c in entry.cells):
            return Outcome("There is nothing to fill: autofill keeps what you typed.")
        with self._filler.locked(draft.min_score) as filler:
            attempt = partial(
                filler.fill,
                region=cells,
                banned=draft.banned,
                progress=task.report,
                seed=self._random.getrandbits(30) if another else None,
            )
            for erased in () if another else _repairs(draft, loose, filler):
                if made := attempt(
                    draft.erased(erased).puzzle, time_limit=REPAIR_SECONDS, salvage=False
                ):
                    return self._filled(draft, made, wanted, task)
            if another:
                self._earlier.append(draft.puzzle)
            made = attempt(
                draft.erased(loose).puzzle,
                time_limit=FILL_SECONDS,
                unlike=list(self._earlier) if another else (),
            )
        if made:
            return self._filled(draft, made, wanted, task)
        if not made.complete:
            advice = "Add blocks, lower the least score, or try Another fill."
            return Outcome(
                f"No fill was found in time, but there may be one. {advice}", failed=True
            )
        return _impossible(draft.erased(loose), made)

    def pattern(self, draft: Draft, task: Task) -> Outcome:
        """Replace the pencilled blocks and letters, trying patterns until one has a fill."""
        start, tried = draft.erased(draft.pencilled), 0
        best: dict[Cell, str] | None = None
        verdict = "With these words it has no fill."
        with self._filler.locked(draft.min_score) as filler:
            while task.seconds < PATTERN_SECONDS and tried < 40:
                tried += 1
                task.progress = f"pattern {tried}"
                blocks = pattern(start, self._random.getrandbits(30), task.check)
                if blocks is None:
                    continue
                texts = dict.fromkeys(draft.pencilled, "") | dict.fromkeys(blocks, "#")
                made = filler.fill(
                    draft.written(texts).puzzle,
                    banned=draft.banned,
                    time_limit=TRIAL_SECONDS,
                    salvage=False,
                    progress=task.check,
                )
                if made:
                    best, verdict = texts, "It has a fill."
                    break
                if not made.complete:
                    best, verdict = texts, "No fill was found in a quick trial."
                best = texts if best is None else best
        if best is None:
            message = "No valid pattern was found around your own letters and blocks."
            return Outcome(f"{message} Every entry needs three squares or more.", failed=True)
        entries = len(draft.written(best).puzzle.entries)
        return Outcome(f"Drew a pattern of {entries} words. {verdict}", best)

    def _filled(self, draft: Draft, made: Fill, wanted: set[Cell], task: Task) -> Outcome:
        letters = {(row, col): made.puzzle.grid[row][col] for row, col in wanted}
        if all(draft.at(cell) == letter for cell, letter in letters.items()):
            return Outcome("That is already filled. Another fill looks for different words.")
        score = "" if made.score is None else f", with a mean score of {made.score:.1f}"
        return Outcome(f"Filled in {task.seconds:.1f} s{score}.", letters)


def _impossible(draft: Draft, made: Fill) -> Outcome:
    """Say why there is no fill, and blame the words whose letters are in the way."""
    told = [message for message, _ in theme.mismatches(draft)]
    if theme.lacks_pattern(draft.puzzle) and made.culprits:
        told.append("No fill with so few blocks: add some, or press Generate pattern")
        return Outcome(". ".join(told) + ".", failed=True)
    told.append(f"No fill: {made.reason}")
    source = sources(draft.puzzle)
    cells = (cell for entry in made.culprits if not entry.finished for cell in entry.cells)
    blamed = list(dict.fromkeys(source[cell] for cell in cells if cell in source))
    if not set(blamed) <= set(made.culprits):
        told.append(f"Their letters come from {names(blamed)}")
    culprits = [entry.slot for entry in blamed or made.culprits]
    return Outcome(". ".join(told) + ".", failed=True, culprits=culprits)


def _repairs(draft: Draft, loose: set[Cell], filler: Filler) -> Iterator[set[Cell]]:
    """Growing sets of pencilled letters to erase, so that a fill changes no more than it must.

    The first is those of entries that an edit has made non-words, banned words or repeats. Each
    later one adds the entries that cross what is empty. It stops short of all of them.
    """
    entries = draft.puzzle.entries
    words = [entry.word for entry in entries]
    spoilt = [
        entry
        for entry in entries
        if entry.finished
        and (
            entry.word not in filler.words
            or entry.word in draft.banned
            or words.count(entry.word) > 1
        )
    ]
    erased = loose.intersection(cell for entry in spoilt for cell in entry.cells)
    while erased != loose:
        yield erased
        touched = draft.erased(erased).puzzle.unfinished
        more = loose.intersection(cell for entry in touched for cell in entry.cells)
        if more <= erased:
            return
        erased = erased | more
