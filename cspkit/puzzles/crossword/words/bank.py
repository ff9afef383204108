"""A word bank: words, scores, clues and how often each word was used, in one SQLite file.

Every change is one transaction, the first included, so several programs may share a bank. Only
SQLite opens the file: on Unix, closing any other handle on it would drop this process's locks
("How To Corrupt An SQLite Database File", 2.2). The SQL needs nothing newer than SQLite 3.8.2.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from cspkit.budget import keep_time
from cspkit.drawing.text import graphemes
from cspkit.errors import InputError
from cspkit.files import FilePath
from cspkit.puzzles.crossword.grid.crossword import CrosswordData
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.english import RARE, english_scores
from cspkit.puzzles.crossword.words.lists import NO_SCORE, WordList, as_word_list, from_columns
from cspkit.puzzles.crossword.words.word import Word
from cspkit.puzzles.crossword.words.wordnet import wordnet_clues

APPLICATION_ID = 0x43535057  # "CSPW"
VERSION = 1
PATIENCE = 30  # seconds to wait while another program changes the bank

SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
    """CREATE TABLE words (
        word TEXT PRIMARY KEY, score INTEGER NOT NULL, uses INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID""",
    # The clue of least rank is the one to use. WordNet's count up from 0, the user's down from -1.
    """CREATE TABLE clues (
        word TEXT NOT NULL, clue TEXT NOT NULL, rank INTEGER NOT NULL, PRIMARY KEY (word, clue)
    ) WITHOUT ROWID""",
)
# The gaps in answers such as ICE CREAM. A bank may lack this table, and a reader cannot add it.
PHRASES = "CREATE {} TABLE phrases (word TEXT PRIMARY KEY, phrase TEXT NOT NULL)"


class Totals(NamedTuple):
    words: int
    clued: int  # words that have a clue
    clues: int
    used: int  # words that some puzzle has had


def is_bank(path: FilePath) -> bool:
    """Is this an SQLite file, and so not a word list?"""
    if path == "-" or not Path(path).is_file():
        return False
    try:
        with closing(sqlite3.connect(Path(path).resolve(), timeout=0)) as database:
            return bool(database.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.Error as error:  # one that is locked or damaged is a bank all the same
        return not any(sign in str(error) for sign in ("not a database", "unable to open"))


class WordBank:
    """The bank in a file. The first import makes the file."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)

    def __repr__(self) -> str:
        return f"WordBank({str(self.path)!r})"

    def add(
        self, *lists: Iterable[Any], wordnet: FilePath | None = None, offensive: bool = False
    ) -> None:
        """Import WordNet's definitions from a folder, and then word lists: all, or nothing.

        A word's score, if it has one, replaces the bank's. Its clue comes before older ones.
        """
        definitions = {} if wordnet is None else wordnet_clues(wordnet, offensive)
        tables = list(map(as_word_list, lists))  # before the lock, for which others may be waiting
        with self._transaction(write=True, create=True) as bank:
            if definitions:
                _add_definitions(bank, definitions)
            for words in tables:
                _add_words(bank, words)

    def words(self, *, short_clues: bool = False) -> WordList:
        """Every word, with its first clue; or with the shorter of its first two."""
        with self._transaction() as bank:
            rows = list(_in_time(bank.execute("SELECT word, score, uses FROM words")))
            query = "SELECT word, clue, min(rank) FROM clues GROUP BY word"
            if short_clues:  # only WordNet's: a clue of the user's own is as they want it
                query = """SELECT word, clue,
                    min(CASE WHEN rank < 0 THEN rank ELSE length(clue) END)
                    FROM clues WHERE rank < 2 GROUP BY word"""
            clues = {word: clue for word, clue, _ in _in_time(bank.execute(query))}
            phrases = dict(bank.execute("SELECT word, phrase FROM phrases"))
        texts, scores, uses = ([row[column] for row in rows] for column in range(3))
        return from_columns(texts, scores, clues, uses, phrases)

    def look_up(self, word: str) -> Word | None:
        text = normalise(word)
        with self._transaction() as bank:
            query = "SELECT score, uses, phrase FROM words NATURAL LEFT JOIN phrases WHERE word = ?"
            row = bank.execute(query, [text]).fetchone()
        return row and Word(text, row[0], next(iter(self.clues(text)), ""), row[1], row[2] or "")

    def clues(self, word: str) -> list[str]:
        """The word's clues, best first."""
        with self._transaction() as bank:
            query = "SELECT clue FROM clues WHERE word = ? ORDER BY rank"
            return [clue for (clue,) in bank.execute(query, [normalise(word)])]

    def totals(self) -> Totals:
        with self._transaction() as bank:
            words, used = bank.execute("SELECT count(*), total(uses > 0) FROM words").fetchone()
            clued = bank.execute("SELECT count(DISTINCT word), count(*) FROM clues").fetchone()
        return Totals(words, clued[0], clued[1], int(used))

    def record(self, *puzzles: CrosswordData) -> None:
        """Count a use of each of the puzzles' words, so that later fills prefer others."""
        used = [[entry.word] for puzzle in puzzles for entry in puzzle.entries]
        with self._transaction(write=True) as bank:
            bank.executemany("UPDATE words SET uses = uses + 1 WHERE word = ?", used)

    def reset_uses(self) -> None:
        with self._transaction(write=True) as bank:
            bank.execute("UPDATE words SET uses = 0 WHERE uses")

    def remove(self, *words: str) -> int:
        """Delete words and their clues. Returns how many were there."""
        texts = [[normalise(word)] for word in words]
        with self._transaction(write=True) as bank:
            bank.executemany("DELETE FROM clues WHERE word = ?", texts)
            bank.executemany("DELETE FROM phrases WHERE word = ?", texts)
            return bank.executemany("DELETE FROM words WHERE word = ?", texts).rowcount

    @contextmanager
    def _transaction(
        self, write: bool = False, create: bool = False
    ) -> Iterator[sqlite3.Connection]:
        missing = InputError("there is no such word bank; import words to make it", self.path)
        foreign = InputError("is not a word bank; name one, or a new file", self.path)
        if not create and not self.path.exists():
            raise missing
        if self.path.exists() and not self.path.is_file():
            raise foreign
        try:
            with _opened(self.path, write) as bank:
                if self.path.stat().st_size:  # which cannot change, now that there is a lock
                    self._check_version(bank)
                elif create:
                    for statement in SCHEMA:
                        bank.execute(statement)
                else:
                    raise missing
                if not bank.execute("PRAGMA table_info(phrases)").fetchall():
                    bank.execute(PHRASES.format("" if write else "TEMP"))
                yield bank
        except sqlite3.Error as error:
            if "not a database" in str(error):
                raise foreign from None
            remedy = "; try again when the other program has finished" * ("locked" in str(error))
            raise InputError(f"the word bank cannot be used: {error}{remedy}", self.path) from None

    def _check_version(self, bank: sqlite3.Connection) -> None:
        if bank.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InputError("is another program's database, not a word bank", self.path)
        if (version := bank.execute("PRAGMA user_version").fetchone()[0]) != VERSION:
            message = f"is a word bank of format {version}, not {VERSION}; upgrade cspkit"
            raise InputError(message, self.path)


@contextmanager
def _opened(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    """A connection with a lock. It commits if the block succeeds, and otherwise rolls back."""
    with closing(sqlite3.connect(path.resolve(), PATIENCE, isolation_level=None)) as bank, bank:
        bank.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        bank.execute("PRAGMA user_version").fetchone()  # a reader's lock comes with its first read
        yield bank


def _in_time(cursor: sqlite3.Cursor) -> Iterator[Any]:
    """Its rows. A small bank is always read whole, as a short list is."""
    while rows := cursor.fetchmany(4096):
        yield from rows
        if len(rows) == 4096:
            keep_time()


def _add_definitions(bank: sqlite3.Connection, definitions: dict[str, list[str]]) -> None:
    score = english_scores()
    bank.executemany(
        "INSERT OR IGNORE INTO words (word, score) VALUES (?, ?)",
        ((word, score.get(word, RARE // 2)) for word in definitions),
    )
    bank.executemany(
        "INSERT OR IGNORE INTO clues VALUES (?, ?, ?)",
        ((w, clue, rank) for w, clues in definitions.items() for rank, clue in enumerate(clues)),
    )


def _add_words(bank: sqlite3.Connection, words: WordList) -> None:
    rows = list(zip(words.scores.tolist(), words.texts, strict=True))
    scored = compress(rows, (words.given != NO_SCORE).tolist())
    bank.executemany("UPDATE words SET score = ? WHERE word = ?", scored)
    bank.executemany("INSERT OR IGNORE INTO words (score, word) VALUES (?, ?)", rows)
    phrases = [(text, words.phrases[text]) for text in words.texts if text in words.phrases]
    bank.executemany("INSERT OR REPLACE INTO phrases VALUES (?, ?)", phrases)
    rank = min(0, bank.execute("SELECT min(rank) FROM clues").fetchone()[0] or 0) - 1
    bank.executemany(
        "INSERT OR REPLACE INTO clues VALUES (?, ?, ?)",
        ((word, _without_answer(clue, word), rank) for word, clue in words.clues.items()),
    )


def _without_answer(clue: str, word: str) -> str:
    """The clue with a blank wherever it has the answer as a word or a phrase."""
    if word not in normalise(clue):
        return clue
    letters = r"[\s'’-]?".join(map(re.escape, graphemes(word)))
    return re.sub(rf"(?<!\w){letters}(?!\w)", "___", clue, flags=re.IGNORECASE)
