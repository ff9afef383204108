"""What is printed around a grid, the same on paper and on screen."""

from dataclasses import dataclass

from cspkit.drawing.direction import runs_leftward
from cspkit.model.display import listing
from cspkit.puzzles.crossword.grid import PuzzleData, messages
from cspkit.puzzles.crossword.grid.crossword import (
    CrosswordData,
    Entry,
    is_freeform,
    spellings,
)
from cspkit.puzzles.crossword.grid.labels import label
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.grid.word_search import COMPASS, WordSearchData, reading
from cspkit.puzzles.crossword.printing.grid_drawing import right_to_left
from cspkit.puzzles.crossword.printing.text import with_lengths


@dataclass(frozen=True)
class Item:
    label: str
    text: str
    entry: int | None = None  # its place in the puzzle's entries


Section = tuple[str, list[Item]]  # a heading and what is under it


def title_of(puzzle: PuzzleData) -> str:
    return puzzle.title or ("Crossword" if isinstance(puzzle, CrosswordData) else "Word search")


def credits_of(puzzle: PuzzleData) -> str:
    return " · ".join(filter(None, [puzzle.author, puzzle.copyright]))


def is_fill_in(puzzle: PuzzleData, asked: bool | None) -> bool:
    """Is the solver given the words to fit in, in place of clues?

    That shows every answer, so unless it is asked for, it is only for a layout of bare words.
    """
    if not isinstance(puzzle, CrosswordData) or puzzle.unfinished:
        return False
    if asked is not None:
        return asked
    return not puzzle.clues and is_freeform(puzzle)


def instructions(puzzle: PuzzleData, fill_in: bool | None) -> str:
    if puzzle.notes:
        return puzzle.notes
    if isinstance(puzzle, WordSearchData):
        used = {each.direction for each in puzzle.entries}
        ways = [reading(point) for point in COMPASS if point in used]
        if right_to_left(puzzle) or len(ways) in (0, len(COMPASS)):
            return "Find each word in the grid."
        return f"Find each word in the grid. Words run {listing(ways, None, 'or')}."
    return "Fit each word into the grid." if is_fill_in(puzzle, fill_in) else ""


def clue_sections(puzzle: PuzzleData, listed: list[Entry], fill_in: bool | None) -> list[Section]:
    """For the solver. `listed` are the entries whose clues are not in the grid."""
    if isinstance(puzzle, WordSearchData):
        return _alphabetical(puzzle)
    if is_fill_in(puzzle, fill_in):
        by_length: dict[str, list[Item]] = {}
        for entry in sorted(puzzle.entries, key=lambda entry: (len(entry.letters), entry.word)):
            heading = f"{len(entry.letters)} {label(puzzle.labels, 'letters')}"
            by_length.setdefault(heading, []).append(Item("", entry.word))
        return list(by_length.items())
    if not puzzle.clues:
        return []
    wanted = {entry for entry in listed if entry.clue or not puzzle.clue_cells}
    return _by_direction(
        puzzle, {e: clue for e, clue in with_lengths(puzzle).items() if e in wanted}
    )


def answer_sections(puzzle: PuzzleData) -> list[Section]:
    if isinstance(puzzle, WordSearchData) or puzzle.clue_cells:  # their grids have no numbers
        return _alphabetical(puzzle)
    phrases = spellings(puzzle)
    return _by_direction(puzzle, {e: phrases.get(e.word, e.word) for e in puzzle.entries})


def lists_run_leftward(sections: list[Section]) -> bool:
    return runs_leftward(" ".join(item.text for _, items in sections for item in items))


def _alphabetical(puzzle: PuzzleData) -> list[Section]:
    phrases = spellings(puzzle)
    answers = [entry.word for entry in puzzle.entries]
    words = [Item("", phrases.get(word, word), at) for at, word in enumerate(answers)]
    return [("", sorted(words, key=lambda item: normalise(item.text, fold_accents=True)))]


def _by_direction(puzzle: CrosswordData, texts: dict[Entry, str]) -> list[Section]:
    sections: dict[str, list[Item]] = {}
    for at, entry in enumerate(puzzle.entries):
        if entry in texts:
            item = Item(str(entry.number), texts[entry].strip(), at)
            sections.setdefault(label(puzzle.labels, entry.direction), []).append(item)
    return list(sections.items())


def missing_clues(puzzle: PuzzleData) -> list[str]:
    """A warning, if a solver would be left without some clue."""
    if not isinstance(puzzle, CrosswordData) or not puzzle.clues:
        return []
    words = [entry.word for entry in puzzle.entries if not entry.clue]
    return [f"there is no clue for {messages.listed(words, 10)}"] if words else []
