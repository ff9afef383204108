"""Where each clue goes when the grid changes.

A clue is for an *answer*: the word of its entry or, in an unfinished entry, the longest run of
letters, such as a theme answer in a row that has no blocks yet. The clue stays with those letters
however the entries around them are cut. If a few are changed by hand it stays too, but is in
doubt. Otherwise it is set aside, and comes back when its answer is a word of the grid.
"""

from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from cspkit.puzzles.crossword.grid.crossword import Cell, Entry, Slot
from cspkit.puzzles.crossword.puzzle import Puzzle

Letters = tuple[str, ...]  # an entry's squares, with "" for an empty one

SHORTEST = 3  # letters in a run that is an answer; fewer may be only those of crossing words


class Clues(NamedTuple):
    placed: Mapping[Slot, str]
    written_for: Mapping[Slot, Letters]  # the entry when it was clued, if it has changed since
    spare: Mapping[str, str]  # by answer


def answer_in(letters: Letters) -> Letters:
    """Empty for an entry that was clued before its answer was typed."""
    runs = (tuple(run) for lettered, run in groupby(letters, bool) if lettered)
    longest = max(runs, key=len, default=())
    return longest if longest == letters or len(longest) >= SHORTEST else ()


def suits(written_for: Letters, entry: Entry) -> bool:
    """Does the entry still have the answer?"""
    answer = "".join(answer_in(written_for))
    return answer == entry.word if all(written_for) else answer in entry.word


def carried(clues: Clues, old: Puzzle, new: Puzzle, by_machine: Collection[Cell]) -> Clues:
    """The old puzzle's clues in the new one's grid, where the machine has written in some cells."""
    before = {entry.slot: entry.letters for entry in old.entries}
    changed = [entry for entry in new.entries if before.get(entry.slot) != entry.letters]
    kept = {entry.slot for entry in new.entries} - {entry.slot for entry in changed}
    placed = {slot: clue for slot, clue in clues.placed.items() if slot in kept}
    written_for = {slot: each for slot, each in clues.written_for.items() if slot in kept}
    through = {(cell, entry.direction): entry for entry in changed for cell in entry.cells}

    spare = dict(clues.spare)
    doubted: dict[Slot, tuple[str, Letters]] = {}
    for entry in old.entries:
        if not entry.clue or entry.slot in kept:
            continue
        letters = clues.written_for.get(entry.slot, entry.letters)
        heir = _heir(entry, letters, through)
        if heir and heir.slot not in placed and suits(letters, heir):
            placed[heir.slot] = entry.clue
            if not heir.finished and heir.letters != letters:
                written_for[heir.slot] = letters
            continue
        spare["".join(answer_in(letters)) or entry.word] = entry.clue
        if heir and _resembles(letters, heir) and not any(c in by_machine for c in heir.cells):
            doubted.setdefault(heir.slot, (entry.clue, letters))

    for entry in changed:
        if entry.slot not in placed and entry.finished and entry.word in spare:
            placed[entry.slot] = spare[entry.word]
        elif entry.slot not in placed and entry.slot in doubted:
            placed[entry.slot], written_for[entry.slot] = doubted[entry.slot]
    for entry in changed:
        if entry.finished and spare.get(entry.word) == placed.get(entry.slot):
            spare.pop(entry.word, None)
    return Clues(placed, written_for, spare)


def _heir(
    entry: Entry, written_for: Letters, through: Mapping[tuple[Cell, str], Entry]
) -> Entry | None:
    """Of the entries that lie where this one did, the one with its answer, or most of it."""
    lettered = {cell for cell, letter in zip(entry.cells, entry.letters, strict=True) if letter}
    parts = dict.fromkeys(through.get((cell, entry.direction)) for cell in entry.cells)
    return max(
        filter(None, parts),
        key=lambda part: (suits(written_for, part), len(lettered.intersection(part.cells))),
        default=None,
    )


def _resembles(written_for: Letters, entry: Entry) -> bool:
    """Are half of the answer's squares still there?"""
    answer = answer_in(written_for)
    matches = SequenceMatcher(None, answer, entry.letters, autojunk=False).get_matching_blocks()
    return bool(answer) and 2 * sum(match.size for match in matches) >= len(answer)
