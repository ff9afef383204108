"""Colouring a graph so that neighbours differ."""

from cspkit.puzzles.colouring.model import Colouring

__all__ = ["Colouring"]
