"""Tiling a board with polyominoes, or packing a box with polycubes, as exact cover."""

from cspkit.puzzles.tiling.puzzle import Puzzle
from cspkit.puzzles.tiling.reading import read_board, read_pieces
from cspkit.puzzles.tiling.shapes import Piece, Placement
from cspkit.puzzles.tiling.solution import Tiling

__all__ = ["Piece", "Placement", "Puzzle", "Tiling", "read_board", "read_pieces"]
