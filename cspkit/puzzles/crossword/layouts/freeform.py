"""Laying out a word list as a freeform crossword.

The search has three stages, each done by `packing` inside a frame: place as many words as
will go; take a row or a column off the frame for as long as they all still fit; add crossings.
Effort is counted in rounds and not in seconds, so a seed's layout is the same on any machine.
"""

import math
import random
import time
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from cspkit.backends.metering import metered
from cspkit.budget import Budget
from cspkit.engine.clock import Clock
from cspkit.errors import InputError, LimitReached
from cspkit.puzzles.crossword.grid.connections import connected_groups
from cspkit.puzzles.crossword.grid.crossword import ACROSS, DOWN, MAX_SIDE, Unplaced, blocks_of
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.limits import SECONDS, Size, check_count, size_of, warn_of
from cspkit.puzzles.crossword.words.lists import WordList, as_word_list
from cspkit.puzzles.crossword.words.word import Word
from cspkit.solving.options import Options

PATIENCE = 120_000  # rounds without a gain after which a stage gives up; fewer for a short list
RETRIES = 8  # searches for a version that is unlike the earlier ones

Placements = dict[int, tuple[int, int, int]]


def layout(
    words: Iterable[Any],
    *,
    max_size: int | Size | None = None,
    aspect: float = 1.0,
    time_limit: float | None = SECONDS,
    seed: int | None = None,
) -> Puzzle:
    """A compact crossword of the words: strings, (word, clue) pairs, a dict or a `WordList`.

    `max_size` is a side, or (rows, columns); `aspect` is the width wanted for a height of 1.
    Words that are left out are in the puzzle's `unplaced`, and a warning names them.
    """
    Options(time_limit=time_limit, seed=seed)  # checks them
    return lay_out(as_word_list(words), max_size, aspect, seed, Budget(time_limit))[0]


def lay_out(
    words: WordList,
    max_size: int | Size | None,
    aspect: float,
    seed: int | None,
    budget: Budget,
    unlike: Sequence[Puzzle] = (),
) -> tuple[Puzzle, str]:
    """The puzzle, and whether every word is in it: `sat`, `unsat` if proved not, or `unknown`.

    It differs from each puzzle in `unlike`, or else a warning says that it does not.
    """
    limit = size_of(MAX_SIDE if max_size is None else max_size)
    if not 0.1 <= aspect <= 10:
        raise InputError(f"the aspect is the width over the height, from 0.1 to 10, not {aspect}")
    check_count(words)
    usable, hopeless = _usable(list(words), limit)
    warn_of(hopeless)
    search = _Search(usable, limit, aspect, seed or 0)
    budget.stats.backend = "layout"
    with suppress(LimitReached), metered(search.clock, budget):
        search.run()
        search.avoid(unlike, usable)
    if unlike and _puzzle(usable, search.best, []).grid in (other.grid for other in unlike):
        warnings.warn("no other layout was found, so this repeats an earlier one", stacklevel=2)
    out_of_time = budget.remaining() <= 0
    budget.stats.seconds = time.perf_counter() - budget.started
    reason = "no place was found that crosses a word without touching others"
    if max_size is not None:
        reason = f"no room was found within {limit[0]}x{limit[1]}"
    reason += " in the time allowed" * out_of_time
    left = [Unplaced(word.text, reason) for n, word in enumerate(usable) if n not in search.best]
    warn_of(left)
    status = "unsat" if hopeless else "unknown" if left else "sat"
    return _puzzle(usable, search.best, hopeless + left), status


def _usable(words: list[Word], limit: Size) -> tuple[list[Word], list[Unplaced]]:
    """The largest group of words that shared letters link, and why each other word is not in it."""
    reasons = {}
    for word in words:
        if len(word.letters) < 2:
            reasons[word.text] = "an entry needs two letters or more"
        elif len(word.letters) > max(limit):
            reasons[word.text] = f"too long for {limit[0]}x{limit[1]}"
    fitting = [word for word in words if word.text not in reasons]
    groups = connected_groups([word.letters for word in fitting])
    if not groups:
        raise InputError(f"no word can be used; {words[0].text}: {reasons[words[0].text]}")
    largest = max(groups, key=len)
    for group in groups:
        for number in group if group is not largest else ():
            others = "any other word" if len(group) == 1 else "the words in the grid"
            reasons[fitting[number].text] = f"shares no letter with {others}"
    return (
        [word for word in words if word.text not in reasons],
        [Unplaced(word.text, reasons[word.text]) for word in words if word.text in reasons],
    )


class _Search:
    """`best` is a valid layout at every moment, so the time limit can fall anywhere."""

    def __init__(self, words: list[Word], limit: Size, aspect: float, seed: int) -> None:
        numbers: dict[str, int] = {}
        self.spellings = [[numbers.setdefault(x, len(numbers)) for x in w.letters] for w in words]
        self.lengths = [len(spelling) for spelling in self.spellings]
        self.limit, self.aspect, self.random = limit, aspect, random.Random(int(seed))
        self.clock = Clock(lambda: None)
        self.patience = 50 + PATIENCE * min(len(words), 20) ** 3 // 20**3
        # A longer list has more places to go wrong at once, so it needs a lower heat to settle.
        self.heat = round(10 + 75 / math.sqrt(max(len(words), 20)))
        longest = self.lengths.index(max(self.lengths))
        self.start: Placements = {longest: (0, 0, int(self.lengths[longest] > limit[1]))}
        self.best, self.met = self.start, list[Placements]()

    def run(self) -> None:
        self.place()
        roomier = self.shrink()
        self.knit()
        if roomier is not None:  # the last row or column saved may have cost too many crossings
            tighter = self.best
            try:
                self.best = roomier
                self.knit()
            finally:
                self.best = max(tighter, self.best, key=self.score)

    def avoid(self, others: Sequence[Puzzle], words: list[Word]) -> None:
        """Many seeds end at the same best layout of a short list. So take one met on the way, or
        on a new try, in which at most half the answers are numbered as in any of the others.
        """
        keys, least = [_key(other) for other in others], math.inf
        chosen = self.best
        try:
            for attempt in range(RETRIES if keys else 0):
                if attempt:
                    self.best, self.met = self.start, []
                    self.run()
                for met in sorted(self.met or [self.best], key=self.score, reverse=True):
                    key = _key(_puzzle(words, met, []))
                    shared = max(len(key & other) for other in keys)
                    if len(met) >= len(chosen) and shared < least:
                        chosen, least = met, shared
                    if 2 * least <= len(chosen):
                        return
        finally:
            self.best = chosen

    def score(self, placements: Placements) -> tuple[int, float]:
        """Words first. Then a tenth more crossings is worth about a fifth more area."""
        height, width = _size(placements, self.lengths)
        cells = [
            (row + at * down, col + at * (1 - down))
            for number, (row, col, down) in placements.items()
            for at in range(self.lengths[number])
        ]
        return len(placements), (len(cells) - len(set(cells))) / math.sqrt(height * width)

    def place(self) -> None:
        """Try roomier frames until every word is in, or more room stops helping."""
        side, longest = math.sqrt(2.2 * sum(self.lengths)), max(self.lengths) + 2
        before, stretch = (0, 0), math.sqrt(self.aspect)
        for growth in (1, 1.5, 2.5):
            height = min(self.limit[0], math.ceil(growth * max(side / stretch, longest)))
            width = min(self.limit[1], math.ceil(growth * max(side * stretch, longest)))
            if (height, width) == before:
                break
            before, tight = (height, width), (height, width) == self.limit
            rounds = self.patience if tight else min(self.patience, 10_000)
            self.climb(before, len(self.lengths), rounds)

    def shrink(self) -> Placements | None:
        """Take off a row or a column, whichever leaves the better shape, until neither will go.

        Gives the layout from before the last one went.
        """
        roomier = None
        while True:
            before, (height, width) = self.best, self.size()
            frames = sorted([(height - 1, width), (height, width - 1)], key=self.distortion)
            longest = max(self.lengths[number] for number in self.best)
            # A long word can hold one side open, and then only the other can shrink.
            frames = [f for f in frames if min(f) and max(f) >= longest]
            frames = frames[:1] + [f for f in frames[1:] if self.distortion(f) < math.log(1.25)]
            if not any(self.fit(frame) for frame in frames):
                return roomier
            roomier = before

    def knit(self) -> None:
        if len(self.best) > 3:  # fewer cannot close a loop
            self.climb(self.size(), len(self.lengths) + 1, self.patience)

    def fit(self, frame: Size) -> bool:
        """Can as many words go in a smaller frame?"""
        packing = self.packing(frame)
        if packing.improve(self.patience, len(self.best), self.heat):
            self.keep(packing)
            return True
        return False

    def climb(self, frame: Size, goal: int, rounds: int) -> None:
        """Anneal until the goal is met, or so many rounds pass with no gain."""
        packing, reached = self.packing(frame), None
        try:
            while reached != (reached := (packing.best_placed, packing.best_crossings)):
                packing.improve(rounds, goal, self.heat)
        finally:
            self.keep(packing)

    def packing(self, frame: Size) -> Any:
        """The best layout so far in the middle of a frame, less the words that stick out."""
        from cspkit.puzzles.crossword.layouts.packing import Packing

        height, width = self.size()
        top = (frame[0] - height + self.random.randrange(2)) // 2
        left = (frame[1] - width + self.random.randrange(2)) // 2
        moved = {n: (row + top, col + left, down) for n, (row, col, down) in self.best.items()}
        packing = Packing(self.spellings, *frame, self.random.getrandbits(64), self.clock)
        packing.load({n: place for n, place in moved.items() if self.within(n, place, frame)})
        return packing

    def keep(self, packing: Any) -> None:
        found = packing.placements()
        top, left = (min(place[axis] for place in found.values()) for axis in (0, 1))
        self.best = {n: (row - top, col - left, down) for n, (row, col, down) in found.items()}
        self.met.append(self.best)

    def within(self, number: int, place: tuple[int, int, int], frame: Size) -> bool:
        bottom, right = _far_corner(place, self.lengths[number])
        return min(place) >= 0 and bottom <= frame[0] and right <= frame[1]

    def size(self) -> Size:
        return _size(self.best, self.lengths)

    def distortion(self, frame: Size) -> float:
        return abs(math.log(max(frame[1], 0.5) / max(frame[0], 0.5) / self.aspect))


def _key(puzzle: Puzzle) -> set[tuple[int, str, str]]:
    """What a pupil could copy from a neighbour."""
    return {(entry.number, entry.direction, entry.word) for entry in puzzle.entries}


def _far_corner(place: tuple[int, int, int], length: int) -> Size:
    row, col, down = place
    return (row + length, col + 1) if down else (row + 1, col + length)


def _size(placements: Placements, lengths: list[int]) -> Size:
    corners = [_far_corner(place, lengths[number]) for number, place in placements.items()]
    return max(bottom for bottom, _ in corners), max(right for _, right in corners)


def _puzzle(words: list[Word], placements: Placements, unplaced: list[Unplaced]) -> Puzzle:
    height, width = _size(placements, [len(word.letters) for word in words])
    grid, clues = [["#"] * width for _ in range(height)], {}
    for number, (row, col, down) in placements.items():
        clues[row, col, DOWN if down else ACROSS] = words[number].clue or words[number].numeral
        for at, letter in enumerate(words[number].letters):
            grid[row + at * down][col + at * (1 - down)] = letter
    phrases = {words[number].phrase for number in placements}
    return Puzzle(grid, clues, unplaced=unplaced, outside=blocks_of(grid), phrases=phrases)
