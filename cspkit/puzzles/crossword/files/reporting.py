"""Telling the user what was wrong with a file, or could not be kept."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from cspkit.errors import InputError
from cspkit.files import FilePath


@contextmanager
def reporting_on(name: FilePath | None) -> Iterator[list[str]]:
    """Put the name on the block's error; or else warn of each loss that it adds to the list."""
    losses: list[str] = []
    try:
        yield losses
    except InputError as error:
        raise InputError(error.message, error.source or name, error.line) from None
    for loss in dict.fromkeys(losses):
        warnings.warn(f"{name}: {loss}", stacklevel=3)
