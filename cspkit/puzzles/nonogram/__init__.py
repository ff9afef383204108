"""Nonograms, in black and white or in colour."""

from cspkit.puzzles.nonogram.model import Nonogram

__all__ = ["Nonogram"]
