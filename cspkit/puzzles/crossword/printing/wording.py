"""What is printed around a grid, the same on paper and on screen."""

from dataclasses import dataclass

from cspkit.drawing.direction import runs_leftward
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import BLOCKS, CrosswordData, Entry, spellings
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


def title_of(sheet: PuzzleData) -> str:
    return sheet.title or ("Crossword" if isinstance(sheet, CrosswordData) else "Word search")


def is_fill_in(sheet: PuzzleData, asked: bool | None) -> bool:
    """Is the solver given the words to fit in, in place of clues?

    That shows every answer, so unless it is asked for, it is only for a layout of bare words.
    """
    if not isinstance(sheet, CrosswordData) or sheet.unfinished:
        return False
    if asked is not None:
        return asked
    blocks = sum(cell in BLOCKS for row in sheet.grid for cell in row)
    return not sheet.clues and 0 < len(sheet.outside) == blocks


def instructions(sheet: PuzzleData, fill_in: bool | None) -> str:
    if sheet.notes:
        return sheet.notes
    if isinstance(sheet, WordSearchData):
        used = {each.direction for each in sheet.entries}
        ways = [reading(point) for point in COMPASS if point in used]
        if right_to_left(sheet) or len(ways) in (0, len(COMPASS)):
            return "Find each word in the grid."
        listed = " or ".join(filter(None, [", ".join(ways[:-1]), ways[-1]]))
        return f"Find each word in the grid. Words run {listed}."
    return "Fit each word into the grid." if is_fill_in(sheet, fill_in) else ""


def clue_sections(sheet: PuzzleData, listed: list[Entry], fill_in: bool | None) -> list[Section]:
    """For the solver. `listed` are the entries whose clues are not in the grid."""
    if isinstance(sheet, WordSearchData):
        return _alphabetical(sheet)
    assert isinstance(sheet, CrosswordData)
    if is_fill_in(sheet, fill_in):
        by_length: dict[str, list[Item]] = {}
        for entry in sorted(sheet.entries, key=lambda entry: (len(entry.letters), entry.word)):
            heading = f"{len(entry.letters)} {label(sheet.labels, 'letters')}"
            by_length.setdefault(heading, []).append(Item("", entry.word))
        return list(by_length.items())
    if not sheet.clues:
        return []
    wanted = {entry for entry in listed if entry.clue or not sheet.clue_cells}
    return _by_direction(sheet, {e: clue for e, clue in with_lengths(sheet).items() if e in wanted})


def answer_sections(sheet: PuzzleData) -> list[Section]:
    if isinstance(sheet, WordSearchData) or sheet.clue_cells:  # their grids have no numbers
        return _alphabetical(sheet)
    phrases = spellings(sheet)
    return _by_direction(sheet, {e: phrases.get(e.word, e.word) for e in sheet.entries})


def lists_run_leftward(sections: list[Section]) -> bool:
    return runs_leftward(" ".join(item.text for _, items in sections for item in items))


def _alphabetical(sheet: PuzzleData) -> list[Section]:
    phrases = spellings(sheet)
    answers = [entry.word for entry in sheet.entries]
    words = [Item("", phrases.get(word, word), at) for at, word in enumerate(answers)]
    return [("", sorted(words, key=lambda item: normalise(item.text, fold_accents=True)))]


def _by_direction(puzzle: CrosswordData, texts: dict[Entry, str]) -> list[Section]:
    sections: dict[str, list[Item]] = {}
    for at, entry in enumerate(puzzle.entries):
        if entry in texts:
            item = Item(str(entry.number), texts[entry].strip(), at)
            sections.setdefault(label(puzzle.labels, entry.direction), []).append(item)
    return list(sections.items())


def missing_clues(sheet: PuzzleData) -> list[str]:
    """A warning, if a solver would be left without some clue."""
    if not isinstance(sheet, CrosswordData) or not sheet.clues:
        return []
    words = [entry.word for entry in sheet.entries if not entry.clue]
    more = f" and {len(words) - 10} more" if len(words) > 10 else ""
    return [f"there is no clue for {', '.join(words[:10])}{more}"] if words else []
