"""The exceptions that cspkit raises on purpose."""

from collections.abc import Sequence
from os import PathLike
from typing import Any


class CspError(Exception):
    """The base of every error below."""


class ModelError(CspError):
    """A model is declared or used wrongly. The message says what to write instead."""


class Unsupported(CspError):
    """A backend cannot take a model. The message names the constraint."""


class WrongAnswer(CspError):
    """A backend's answer broke a constraint: a fault in the backend, not in the model."""


class NoPuzzle(CspError):
    """No puzzle could be made as asked, or graded. The message says what stood in the way."""


class InputError(CspError, ValueError):
    """A file or a text cannot be read. The message gives the place, the cause and the remedy."""

    def __init__(
        self, message: str, source: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, source, line)
        self.message, self.source, self.line = message, source, line

    def __str__(self) -> str:
        place = [str(self.source)] if self.source else []
        place += [f"line {self.line}"] if self.line else []
        return f"{', '.join(place)}: {self.message}" if place else self.message


class LimitReached(CspError):
    """A search was cut short, so what it found may not be all there is.

    `count` solutions had been found. `solutions` holds them if the call would have returned a
    list; an iterator has already given them.
    `reason` names the limit. Unless one is given it is the time limit, and `timed_out` is true.
    """

    def __init__(
        self, reason: str | None = None, count: int = 0, solutions: Sequence[Any] = ()
    ) -> None:
        super().__init__(reason)
        self.reason, self.timed_out = reason or "the time limit was reached", reason is None
        self.count, self.solutions = count, solutions

    def __str__(self) -> str:
        return f"{self.reason} with {self.count:,} found so far"
