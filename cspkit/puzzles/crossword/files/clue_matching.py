"""What the readers of other programs' files share, chiefly putting the clues on our entries.

Such a file says where a clue goes by its cells, or by a label on its first cell and the heading of
its list. Labels are the file's own, and need not follow the standard numbering. A clue with no
entry of its own goes in the notes, so that no text is lost.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cspkit.puzzles.crossword.grid.crossword import (
    ACROSS,
    BLOCKS,
    DOWN,
    STEP,
    Cell,
    CrosswordData,
    Entry,
    Slot,
)

_LINK = re.compile(r"(\w+?)[ -]?(a|ac|across|d|dn|down)?\.?", re.IGNORECASE)
_POINTER = re.compile(r"(see\b.*)?", re.IGNORECASE)


class Part(NamedTuple):
    label: str
    direction: str = ""  # if the file gives one


@dataclass(frozen=True)
class Clue:
    text: str
    heading: str  # of its list, as a solver sees it
    direction: str  # of its list
    parts: Sequence[Part]  # more than one, if it is linked
    cells: Sequence[Cell] = ()
    lengths: str = ""  # of its words


def with_clues(
    puzzle: CrosswordData, clues: list[Clue], labels: Mapping[Cell, str], losses: list[str]
) -> CrosswordData:
    standard = {cell: str(number) for cell, number in puzzle.numbers.items()}
    if not labels.items() <= standard.items():
        losses.append("the grid's own numbering is replaced by the standard one")
    elif not {clue.parts[0].label for clue in clues} <= set(labels.values()):
        labels = standard  # a diagramless puzzle shows few of its numbers, or none
    finder = Finder(puzzle, labels, clues)
    texts: dict[Slot, str] = {}
    pointers: dict[Slot, str] = {}
    strays = []
    for clue in clues:
        entries, text = finder.entries_of(clue, texts), clue.text
        if not entries or entries[0].slot in texts:
            label = f"{clue.heading} {'/'.join(part.label for part in clue.parts)}"
            strays += [f"{label.strip()}: {text}"] if text else []
            continue
        first, *others = entries
        if others:
            text = f"(With {', '.join(f'{e.number} {e.direction}' for e in others)}) {text}"
            losses.append("linked clues are kept as wording: `With ...` and `See ...`")
        for entry in others:
            pointers.setdefault(entry.slot, f"See {first.number} {first.direction}")
        if re.search(r"\d\D+\d", lengths := clue.lengths[:100].strip("()")):
            text += f" ({re.sub('[, ]+', ',', lengths)})"
        if text:
            texts[first.slot] = text
    if strays:
        losses.append(f"{len(strays)} clues match no across or down entry; they are in the notes")
    notes = "\n".join(filter(None, [puzzle.notes, *strays]))
    return replace(puzzle, clues=pointers | texts, notes=notes)


class Finder:
    """Finds the entries that a clue is for."""

    def __init__(
        self, puzzle: CrosswordData, labels: Mapping[Cell, str], clues: list[Clue]
    ) -> None:
        self.starting = {entry.slot: entry for entry in puzzle.entries}
        self.labelled: dict[Part, list[Entry]] = defaultdict(list)
        for entry in puzzle.entries:
            if label := labels.get((entry.row, entry.col)):
                self.labelled[Part(label, entry.direction)].append(entry)
        self.with_own_clue = {
            Part(clue.parts[0].label, clue.direction)
            for clue in clues
            if not _POINTER.fullmatch(clue.text)
        }

    def entries_of(self, clue: Clue, taken: Mapping[Slot, str]) -> list[Entry]:
        """Nothing, unless the first is found."""
        by_cells = self.along(clue.cells)
        if by_cells[1:] or (len(clue.cells) > 1 and not by_cells):
            return by_cells
        first, *rest = self._parts(clue)
        direction = first.direction or clue.direction
        choices = by_cells or self.labelled.get(Part(first.label, direction), [])
        if not choices and clue.cells and (*clue.cells[0], direction) in self.starting:
            choices = [self.starting[*clue.cells[0], direction]]
        found = [entry for entry in choices if entry.slot not in taken][:1]
        for part in rest if found else ():
            found += self._continuing(part, clue.direction)
        return found

    def along(self, cells: Sequence[Cell]) -> list[Entry]:
        """The entries that these cells are, end to end; or nothing."""
        found, at = [], 0
        while at < len(cells) - 1:
            way = ACROSS if cells[at][0] == cells[at + 1][0] else DOWN
            entry = self.starting.get((*cells[at], way))
            if entry is None or entry.cells != list(cells[at : at + len(entry.letters)]):
                return []
            found.append(entry)
            at += len(entry.letters)
        return found if at == len(cells) else []

    def _parts(self, clue: Clue) -> Sequence[Part]:
        """One label may name several entries, as 5/3/1A does."""
        first = clue.parts[0]
        if Part(first.label, clue.direction) in self.labelled:
            return clue.parts
        pieces = [_LINK.fullmatch(x.strip()) for x in re.split(r"[,/&+]| and ", first.label[:200])]
        ways = {"a": ACROSS, "d": DOWN, "": ""}
        parts = [Part(x[1], ways[(x[2] or "")[:1].lower()]) for x in pieces if x]
        if len(parts) < len(pieces):
            return clue.parts
        return [parts[0], *(clue.parts[1:] or parts[1:])]

    def _continuing(self, part: Part, usual: str) -> list[Entry]:
        """With no direction given, it is the entry that has no clue of its own."""
        ways = [part.direction] if part.direction else list(STEP)
        ways.sort(key=lambda way: (Part(part.label, way) in self.with_own_clue, way != usual))
        return [x for way in ways for x in self.labelled.get(Part(part.label, way), [])[:1]][:1]


def without_placeholders(grid: Sequence[Sequence[str]]) -> list[list[str]]:
    """A puzzle that is published without its answers has ? or X in every cell instead."""
    letters = [cell for row in grid for cell in row if cell not in BLOCKS]
    hidden = set(letters) <= {"?", ""} or (set(letters) == {"X"} and len(letters) > 8)
    return [["" if hidden and cell not in BLOCKS else cell for cell in row] for row in grid]
