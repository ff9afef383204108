"""Pencil puzzles: read, solve, check and draw any genre, and describe a genre of your own."""

from cspkit.puzzles.pencil.answers import (
    PEN,
    SHADE,
    Answer,
    Digits,
    Fences,
    Lines,
    Shading,
    Unknowns,
    Walls,
)
from cspkit.puzzles.pencil.checking import Fault
from cspkit.puzzles.pencil.clues import BLOCKS, PEARLS, Numbers, Symbols, circled
from cspkit.puzzles.pencil.description import Genre, genre
from cspkit.puzzles.pencil.grid import Cell, Grid, step
from cspkit.puzzles.pencil.opening import all_genres, example, genre_named, load, read
from cspkit.puzzles.pencil.printing import Booklet, booklet
from cspkit.puzzles.pencil.puzzle import Marks, Outcome, Puzzle, Verdict
from cspkit.puzzles.pencil.rules import (
    Rules,
    cells_seen,
    latin_square,
    no_chequered_block,
    no_full_block,
    none_side_by_side,
    none_touching,
)
from cspkit.puzzles.pencil.setting import shapes
from cspkit.puzzles.pencil.setting.generating import generate, generate_many
from cspkit.puzzles.pencil.setting.setter import Draft, Setter

__all__ = [
    "BLOCKS",
    "PEARLS",
    "PEN",
    "SHADE",
    "Answer",
    "Booklet",
    "Cell",
    "Digits",
    "Draft",
    "Fault",
    "Fences",
    "Genre",
    "Grid",
    "Lines",
    "Marks",
    "Numbers",
    "Outcome",
    "Puzzle",
    "Rules",
    "Setter",
    "Shading",
    "Symbols",
    "Unknowns",
    "Verdict",
    "Walls",
    "all_genres",
    "booklet",
    "cells_seen",
    "circled",
    "example",
    "generate",
    "generate_many",
    "genre",
    "genre_named",
    "latin_square",
    "load",
    "no_chequered_block",
    "no_full_block",
    "none_side_by_side",
    "none_touching",
    "read",
    "shapes",
    "step",
]
