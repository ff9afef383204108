"""Puzzles as plain data, which knows nothing of files, pictures or solvers."""

from cspkit.puzzles.crossword.grid.crossword import CrosswordData
from cspkit.puzzles.crossword.grid.word_search import WordSearchData

PuzzleData = CrosswordData | WordSearchData
