"""What the user can do to a draft by hand. Each edit takes a draft and returns the next.

The other parameters arrive from the page, and `arguments.checked` has made them what they say.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from cspkit.drawing.text import graphemes
from cspkit.errors import InputError
from cspkit.puzzles.crossword.editor.draft import SYMMETRIES, Draft, blank
from cspkit.puzzles.crossword.files.json_record import CREDITS
from cspkit.puzzles.crossword.filling.candidates import with_word
from cspkit.puzzles.crossword.filling.model import spelled
from cspkit.puzzles.crossword.grid.crossword import STEP, Cell, Entry, Slot
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.limits import size_of

IN_PHRASES = " -'’,"  # typed along with a phrase, and passed over
RESERVED = "#%?.:;"  # puzzle files use them for blocks and empty squares, and between rebuses


def typed(
    draft: Draft, cell: Cell, direction: str, text: str, previous: Cell | None = None
) -> tuple[Draft, Cell, Cell | None]:
    """Write letters from a cell onwards. Also returns the new cursor, and the last cell written.

    A vowel sign or an accent comes as a key of its own, and joins the `previous` cell written.
    """
    before = draft.at(previous) if previous and draft.puzzle.is_open(*previous) else ""
    if previous and before and len(graphemes(before + text[:1])) == len(graphemes(before)):
        cell, text = previous, before + text
    letters, room = graphemes(normalise(text)), _onwards(draft.puzzle, cell, direction)
    if not letters and text.strip(IN_PHRASES) and text.isprintable():
        raise InputError(f"{text[:20]} is not a letter; to put it in a square, press Insert")
    if not letters:
        return draft, cell, previous
    if not room:
        raise InputError("this square is a block; press . to open it")
    if len(letters) > len(room):
        raise InputError(f"that has {len(letters)} letters, and there is room for {len(room)}")
    after = draft.written(dict(zip(room, letters, strict=False)))
    return after, room[min(len(letters), len(room) - 1)], room[len(letters) - 1]


def rebus(draft: Draft, cell: Cell, text: str) -> Draft:
    """Put any text in one square, in capitals. It may have signs, as 1/2 and R&D do."""
    text = unicodedata.normalize("NFC", text.strip().upper())
    if any(each.isspace() or unicodedata.category(each) == "Cc" for each in text):
        raise InputError("a square cannot hold a space; type its letters together")
    if sign := next((each for each in text if each in RESERVED or text == "-"), None):
        raise InputError(f'a square cannot hold "{sign}", which has a meaning in puzzle files')
    return _cleared(draft, [cell]).written({cell: text})


def place(draft: Draft, slot: Slot, word: str) -> Draft:
    """Write a word in an entry, around any rebus cells that it has."""
    entry, word = _entry(draft, slot), normalise(word)
    if len(graphemes(word)) != len(spelled(entry)):
        raise InputError(f"{word} does not fit {entry.number} {entry.direction}")
    return draft.written(dict(zip(entry.cells, with_word(entry, word).letters, strict=True)))


def block(draft: Draft, cells: list[Cell]) -> Draft:
    """Make the cells blocks, with their twins; or open them, if they are all blocks."""
    if not any(draft.puzzle.is_open(*cell) for cell in cells):
        return _cleared(draft, cells)
    return draft.written(dict.fromkeys([*cells, *map(draft.twin, cells)], "#"))


def erase(draft: Draft, cells: list[Cell]) -> Draft:
    """Erase the letters. Blocks go only if there is nothing else, so a selection keeps its own."""
    open_cells = [cell for cell in cells if draft.puzzle.is_open(*cell)]
    return draft.erased(open_cells) if open_cells else _cleared(draft, cells)


def circle(draft: Draft, cells: list[Cell]) -> Draft:
    circles = set(draft.puzzle.circles)
    chosen = {cell for cell in cells if draft.puzzle.is_open(*cell)}
    circles = circles - chosen if chosen <= circles else circles | chosen
    return replace(draft, puzzle=replace(draft.puzzle, circles=circles))


def keep(draft: Draft, cells: list[Cell] | None = None) -> Draft:
    """Treat what is pencilled, in some cells or in all, as typed."""
    kept = draft.pencilled if cells is None else cells
    return replace(draft, pencilled=draft.pencilled.difference(kept))


def unfill(draft: Draft, cells: list[Cell] | None = None) -> Draft:
    """Erase the pencilled letters, in some cells or in all."""
    letters = draft.pencilled_letters
    return draft.erased(letters if cells is None else letters.intersection(cells))


def ban(draft: Draft, word: str) -> Draft:
    """Keep a word out of later fills, and erase it where it is pencilled."""
    if not (word := normalise(word)):
        raise InputError("type the word to ban")
    cells = [cell for entry in draft.puzzle.entries if entry.word == word for cell in entry.cells]
    return replace(unfill(draft, cells), banned=draft.banned | {word})


def unban(draft: Draft, word: str) -> Draft:
    return replace(draft, banned=draft.banned - {normalise(word)})


def clue(draft: Draft, slot: Slot, text: str) -> Draft:
    """Write the clue for the entry as it stands, which ends any doubt about it."""
    clues = {**draft.puzzle.clues, _entry(draft, slot).slot: text if text.strip() else ""}
    others = {each: letters for each, letters in draft.written_for.items() if each != slot}
    return replace(draft, puzzle=replace(draft.puzzle, clues=clues), written_for=others)


def credit(draft: Draft, name: str, text: str) -> Draft:
    if name not in CREDITS:
        raise InputError(f"a puzzle has no {name}; it has {', '.join(CREDITS)}")
    return replace(draft, puzzle=replace(draft.puzzle, **{name: text}))  # type: ignore[arg-type]


def label(draft: Draft, name: str, text: str) -> Draft:
    return replace(draft, puzzle=replace(draft.puzzle, labels={**draft.puzzle.labels, name: text}))


def symmetry(draft: Draft, name: str) -> Draft:
    if name not in SYMMETRIES:
        raise InputError(f"the symmetry must be one of {', '.join(SYMMETRIES)}")
    return replace(draft, symmetry=name)


def min_score(draft: Draft, score: int | None) -> Draft:
    return replace(draft, min_score=score)


def resize(draft: Draft, height: int, width: int) -> Draft:
    """Add or drop rows at the bottom and columns at the end."""
    height, width = size_of((height, width))
    rows = [*draft.puzzle.grid, *[()] * height][:height]
    return draft.regridded([[*row, *[""] * width][:width] for row in rows])


def new(draft: Draft, height: int, width: int) -> Draft:
    """An empty grid, with the same author and settings."""
    puzzle = replace(blank(*size_of((height, width))).puzzle, author=draft.puzzle.author)
    return replace(draft, puzzle=puzzle, pencilled=frozenset(), spare_clues={}, written_for={})


_BY_HAND = (rebus, place, block, erase, circle, keep, unfill, ban, unban, clue, credit)
_SETTINGS = (label, symmetry, min_score, resize, new)
EDITS: dict[str, Callable[..., Draft]] = {edit.__name__: edit for edit in _BY_HAND + _SETTINGS}


def _cleared(draft: Draft, cells: list[Cell]) -> Draft:
    """With the blocks among the cells opened, and those of their twins."""
    blocks = [cell for cell in cells if not draft.puzzle.is_open(*cell)]
    twins = [cell for cell in map(draft.twin, blocks) if not draft.puzzle.is_open(*cell)]
    return draft.erased(blocks + twins)


def _entry(draft: Draft, slot: Slot) -> Entry:
    for entry in draft.puzzle.entries:
        if entry.slot == slot:
            return entry
    raise InputError("no entry starts there")


def _onwards(puzzle: Puzzle, cell: Cell, direction: str) -> list[Cell]:
    """This cell and the rest of its entry."""
    if direction not in STEP:
        raise InputError("the direction must be across or down")
    for entry in puzzle.entries:
        if entry.direction == direction and cell in entry.cells:
            return entry.cells[entry.cells.index(cell) :]
    return [cell] if puzzle.is_open(*cell) else []
