"""What the word lists say about a draft: candidates, the letters left in each cell, and clues."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from cspkit.puzzles.crossword.editor.draft import Draft
from cspkit.puzzles.crossword.editor.inference import Inference
from cspkit.puzzles.crossword.filling.filler import Filler
from cspkit.puzzles.crossword.grid.crossword import Entry, Slot
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.bank import WordBank
from cspkit.puzzles.crossword.words.lists import WordList
from cspkit.puzzles.crossword.words.word import Word

SHOWN = 200  # candidates sent at a time
WILDCARDS = frozenset("?._*")


class SharedFiller:
    """A filler that one thread at a time may use, made again when the least score changes."""

    def __init__(self, words: WordList) -> None:
        self._words, self._lock = words, threading.Lock()
        self._filler: Filler | None = None
        self._min_score: int | None = None

    @contextmanager
    def locked(self, min_score: int | None) -> Iterator[Filler]:
        with self._lock:
            if self._filler is None or min_score != self._min_score:
                self._filler, self._min_score = Filler(self._words, min_score=min_score), min_score
            yield self._filler


class Assistant:
    def __init__(
        self, words: WordList, banks: Sequence[WordBank] = (), fold_accents: bool = False
    ) -> None:
        self.words, self.banks, self.fold_accents = words, banks, fold_accents
        # There are two, so that hints go on during a fill.
        self.task_filler, self._hint_filler = SharedFiller(words), SharedFiller(words)
        self._inference: Inference | None = None

    def score(self, word: str) -> int | None:
        number = self.words.index.get(word)
        return None if number is None else int(self.words.scores[number])

    def hints(
        self,
        draft: Draft,
        slot: Slot | None = None,
        search: str = "",
        limit: int = SHOWN,
        look_ahead: bool = False,
    ) -> dict[str, Any]:
        """Arc consistency over the whole grid, and what it leaves for one entry.

        To `look_ahead` takes longer, so it is done a little at each call, while `pending` is true.
        """
        entry = next((entry for entry in draft.puzzle.entries if entry.slot == slot), None)
        with self._hint_filler.locked(draft.min_score) as filler:
            # Moving the cursor or writing a clue asks the same question, so the answer is kept.
            if (inference := self._inference) is None or inference.draft.question != draft.question:
                inference = self._inference = Inference(draft, filler)
            total, words = inference.words(entry, None if search else max(limit, 0))
            if search:
                words = self._matching(words, search)
            shown = words[: max(limit, 0)]
            if look_ahead:
                inference.look_ahead(entry, shown)
            verdicts = inference.verdicts(entry, shown)
            return inference.shading() | {
                "clues": self.clues(draft, entry) if entry else [],
                "total": total,
                "count": len(words) if search else total,
                "words": [[word.text, word.score] for word in shown],
                "dead_ends": [text for text, is_dead_end in verdicts.items() if is_dead_end],
                "pending": inference.blamed is None or None in verdicts.values(),
            }

    def clues(self, draft: Draft, entry: Entry) -> list[str]:
        """Suggestions: the lists' clues, then the user's own for a word that this one corrects."""
        if not entry.finished:
            return []
        found = [self.words.clues.get(entry.word, "")]
        found += [clue for bank in reversed(self.banks) for clue in bank.clues(entry.word)]
        near = get_close_matches(entry.word, draft.spare_clues, cutoff=0.75)
        return list(dict.fromkeys(filter(None, found + [draft.spare_clues[w] for w in near])))

    def clued(self, draft: Draft) -> Draft:
        """With the lists' first clue for each entry that has none."""
        known = self.words.clues
        clues = {
            entry.slot: entry.clue or known.get(entry.word, "") for entry in draft.puzzle.entries
        }
        return replace(draft, puzzle=replace(draft.puzzle, clues=clues))

    def _matching(self, words: list[Word], search: str) -> list[Word]:
        """`?` is any letter. A pattern with `*` is the whole word, and any other a part of it."""
        if WILDCARDS.isdisjoint(search):
            part = normalise(search, self.fold_accents)
            return [word for word in words if part in word.text]
        pattern = search if "*" in search else f"*{search}*"
        return WordList(words).match(pattern, fold_accents=self.fold_accents)
