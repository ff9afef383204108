"""What the readers share in facing a file of any size: short lines in, short messages out."""

import re
from collections.abc import Iterator

from cspkit.budget import paced
from cspkit.errors import InputError

MAX_LINE = 1_000_000  # characters


def numbered_lines(text: str, source: str) -> Iterator[tuple[int, str]]:
    """One line at a time, so that a file which is refused early is never split up."""
    for number, match in enumerate(paced(re.finditer("^.*", text, re.MULTILINE)), start=1):
        if len(line := match[0]) > MAX_LINE:
            raise InputError(f"is longer than the limit of {MAX_LINE:,} characters", source, number)
        yield number, line


def located(error: InputError, source: str | None, line: int | None) -> InputError:
    """The error with its place. Its message is cut short, as it may quote any amount of a file."""
    cause = error.message
    return InputError(
        cause if len(cause) <= 240 else f"{cause[:120]} ... {cause[-115:]}", source, line
    )
