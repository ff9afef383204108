"""Pictures: a `Board` of cells or a scene of shapes, written as SVG, PDF, PNG or characters."""

from typing import Any

__all__ = ["Board"]


def __getattr__(name: str) -> Any:
    """It is loaded at first use, as a program that only solves never draws."""
    if name != "Board":
        raise AttributeError(name)
    from cspkit.drawing.board import Board

    return Board
