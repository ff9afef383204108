"""Pictures: a `Scene` of shapes or a `Board` of cells, written as SVG, PDF, PNG or characters."""

from importlib import import_module
from typing import Any

__all__ = ["Board", "Scene"]


def __getattr__(name: str) -> Any:
    """Each is loaded at first use, as a program that only solves never draws."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{name.lower()}"), name)
