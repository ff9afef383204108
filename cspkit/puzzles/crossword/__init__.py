"""Crosswords: fill a grid, lay out a word list, make arrow puzzles and word searches.

Each line imports only from those above it:

    grid                             cells, entries and clues as plain data
    words, printing                  word lists; what a puzzle looks like
    playing                          the page on which it is solved
    files                            reading and writing each format
    puzzle                           `Puzzle` and `WordSearch`, which can save themselves
    filling, layouts, wordsearch     making puzzles
    arrows, editor                   which build on filling
"""

from cspkit.puzzles.crossword.arrows.board_design import arrow_board
from cspkit.puzzles.crossword.arrows.clue_cells import arrow
from cspkit.puzzles.crossword.files.json_record import to_record
from cspkit.puzzles.crossword.files.saving import save
from cspkit.puzzles.crossword.filling.candidates import Candidates
from cspkit.puzzles.crossword.filling.filler import Filler, fill
from cspkit.puzzles.crossword.filling.grid_reading import read_grid
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.series import fills
from cspkit.puzzles.crossword.grid.crossword import Entry, Unplaced
from cspkit.puzzles.crossword.grid.word_search import Hidden
from cspkit.puzzles.crossword.layouts.freeform import layout
from cspkit.puzzles.crossword.puzzle import (
    Puzzle,
    WordSearch,
    from_record,
    read_puzzle,
    read_puzzles,
)
from cspkit.puzzles.crossword.words.bank import WordBank
from cspkit.puzzles.crossword.words.english import default_words
from cspkit.puzzles.crossword.words.lists import WordList
from cspkit.puzzles.crossword.words.text_files.reader import read_words
from cspkit.puzzles.crossword.words.word import Word
from cspkit.puzzles.crossword.wordsearch.generator import word_search

__all__ = [
    "Candidates",
    "Entry",
    "Fill",
    "Filler",
    "Hidden",
    "Puzzle",
    "Unplaced",
    "Word",
    "WordBank",
    "WordList",
    "WordSearch",
    "arrow",
    "arrow_board",
    "default_words",
    "fill",
    "fills",
    "from_record",
    "layout",
    "read_grid",
    "read_puzzle",
    "read_puzzles",
    "read_words",
    "save",
    "to_record",
    "word_search",
]
