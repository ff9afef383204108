"""Sudoku of any size up to 36×36, and its variants: read, solve, explain, generate and print."""

from cspkit.puzzles.sudoku.batch_solving import Answer
from cspkit.puzzles.sudoku.human.walkthrough import Explanation, Step
from cspkit.puzzles.sudoku.public_functions import (
    count,
    explain,
    generate,
    model,
    parse,
    read,
    render,
    shuffle,
    solutions,
    solve,
    solve_many,
    write,
)
from cspkit.puzzles.sudoku.puzzle import Puzzle
from cspkit.puzzles.sudoku.rules import Rules

__all__ = [
    "Answer",
    "Explanation",
    "Puzzle",
    "Rules",
    "Step",
    "count",
    "explain",
    "generate",
    "model",
    "parse",
    "read",
    "render",
    "shuffle",
    "solutions",
    "solve",
    "solve_many",
    "write",
]
