"""The grid of a word search while it is being made. `generator` states the invariant."""

import random
import string
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

from cspkit.budget import Budget
from cspkit.drawing.text import graphemes
from cspkit.puzzles.crossword.grid.crossword import Cell
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.grid.word_search import COMPASS, Hidden
from cspkit.puzzles.crossword.words.word import Word

_AXES = [COMPASS[point] for point in ("E", "S", "SE", "NE")]
SAMPLE = 60  # places weighed for a word in each direction, if one of them will do

Trie = dict[str, Any]  # from a letter to the next trie; the key "" marks the end of a word
Guest = tuple[Word, int, bool]  # a word within another: where it starts, and whether it is reversed


def opposite(point: str) -> str:
    return point.translate(str.maketrans("NSEW", "SNWE"))


def trie(words: Iterable[str]) -> Trie:
    """The words and their reversals, so that four directions stand for eight."""
    root: Trie = {"longest": 0}
    for letters in map(graphemes, words):
        root["longest"] = max(root["longest"], len(letters))
        for form in (letters, letters[::-1]) if len(letters) > 1 else ():
            node = root
            for letter in form:
                node = node.setdefault(letter, {})
            node[""] = True
    return root


class LetterGrid:
    def __init__(
        self, size: tuple[int, int], watched: Trie, chance: random.Random, budget: Budget
    ) -> None:
        self.height, self.width = size
        self.watched, self.chance, self.budget = watched, chance, budget
        self.cells = [(row, col) for row in range(self.height) for col in range(self.width)]
        self.letters: dict[Cell, str] = {}
        self.hidden: dict[Word, Hidden] = {}

    def hide_all(self, guests: dict[Word, list[Guest]], points: list[str], overlap: bool) -> None:
        uses: Counter[str] = Counter()
        self.chance.shuffle(self.cells)
        for word, within in guests.items():
            reversed_guest = any(backwards for _, _, backwards in within)
            allowed = [p for p in points if opposite(p) in points or not reversed_guest]
            # The least used direction first: otherwise rows and columns, being roomier, take all.
            for point in sorted(allowed, key=lambda point: uses[point] + 2 * self.chance.random()):
                if cells := self.hide(word.letters, point, overlap):
                    uses[point] += 1
                    self.hidden[word] = Hidden(word.text, *cells[0], point, word.clue)
                    for guest, start, backwards in within:
                        first = cells[start + backwards * (len(guest.letters) - 1)]
                        way = opposite(point) if backwards else point
                        self.hidden[guest] = Hidden(guest.text, *first, way, guest.clue)
                    break

    def hide(self, letters: list[str], point: str, overlap: bool) -> list[Cell]:
        """Write a word where it shares most letters, and give its cells; none if it cannot go."""
        turn = self.chance.randrange(len(self.cells))
        for batch in range(0, len(self.cells), SAMPLE):
            self.budget.check()
            last = min(batch + SAMPLE, len(self.cells))
            starts = (self.cells[at - turn] for at in range(batch, last))
            places = filter(None, (self.place(letters, start, point, overlap) for start in starts))
            for cells in sorted(places, key=lambda cells: -sum(c in self.letters for c in cells)):
                self.budget.stats.nodes += 1
                new = {c: x for c, x in zip(cells, letters, strict=True) if c not in self.letters}
                self.letters |= new
                if not any(self.spells_by_chance(cell, set(cells)) for cell in new):
                    return cells
                for cell in new:
                    del self.letters[cell]
        return []

    def place(self, letters: list[str], start: Cell, point: str, overlap: bool) -> list[Cell]:
        """The word's cells, if it fits there and at most crosses other words."""
        (row, col), (down, across), last = start, COMPASS[point], len(letters) - 1
        if not (0 <= row + down * last < self.height and 0 <= col + across * last < self.width):
            return []
        cells, may_share = [], overlap
        for at, letter in enumerate(letters):
            cells.append(cell := (row + down * at, col + across * at))
            there = self.letters.get(cell)
            if there is not None and not (may_share and there == letter):
                return []
            may_share = overlap and there is None
        return cells

    def spells_by_chance(self, cell: Cell, within: set[Cell]) -> bool:
        """Does a watched word run through the cell, other than wholly within these cells?"""
        for down, across in _AXES:
            start, behind = cell, 0
            while start in self.letters and behind < self.watched["longest"]:
                node, at, length = self.watched, start, 0
                while (letter := self.letters.get(at)) is not None and letter in node:
                    node, length = node[letter], length + 1
                    if "" in node and length > behind and not (start in within and at in within):
                        return True
                    at = (at[0] + down, at[1] + across)
                start, behind = (start[0] - down, start[1] - across), behind + 1
        return False

    def fill(self, words: list[Word]) -> bool:
        """Fill the gaps with letters as common as they are in the words, which then blend in."""
        pool = [letter for word in words for letter in word.letters]
        if sum(letter in string.ascii_uppercase for letter in pool) > len(pool) / 2:
            pool += string.ascii_uppercase
        alphabet = sorted(set(pool))
        spare = _same_script(alphabet)
        if len(alphabet) < 8:  # too few to hide anything among
            pool += spare
        for cell in sorted(set(self.cells) - set(self.letters)):
            self.budget.check()
            for letter in chain(self.chance.choices(pool, k=8), alphabet, spare):
                self.letters[cell] = letter
                if not self.spells_by_chance(cell, set()):
                    break
            else:
                return False
        return True


def _same_script(alphabet: list[str]) -> list[str]:
    """More letters of a script: those beside the given ones in Unicode, and named like them."""

    def kind(character: str) -> tuple[str, str]:
        return unicodedata.name(character, "").partition(" ")[0], unicodedata.category(character)

    near = {
        chr(code)
        for letter in alphabet[:30]
        for code in range(max(ord(letter[0]) - 6, 33), min(ord(letter[0]) + 7, sys.maxunicode))
        if kind(chr(code)) == kind(letter[0])
    }
    return sorted(letter for letter in near if normalise(letter) == letter)
