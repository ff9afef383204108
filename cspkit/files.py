"""Reading and writing users' files. Text is UTF-8, and the path `-` is standard input."""

import csv
import io
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from cspkit.errors import InputError

FilePath = str | os.PathLike[str]

MAX_TEXT = 256_000_000  # characters in a file that is read whole

TEXT_ENDINGS = (".txt", ".text", ".out", ".log", ".sol", ".dat", "")
JSON_ENDINGS = (".json", ".jsonl")


def source_name(path: FilePath) -> str:
    """What error messages call the file."""
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def open_text(path: FilePath) -> Iterator[TextIO]:
    """Open a file to stream its lines; a failure to open or decode it is an `InputError`."""
    piped = path == "-"
    try:
        stream = open(  # noqa: SIM115
            sys.stdin.fileno() if piped else path, encoding="utf-8-sig", closefd=not piped
        )
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source_name(path)) from None
    try:
        with stream:
            yield stream
    except UnicodeDecodeError:
        remedy = 'save it as UTF-8 (from a spreadsheet, "CSV UTF-8")'
        raise InputError(f"is not UTF-8 text; {remedy}", source_name(path)) from None


def read_text(path: FilePath, limit: int = MAX_TEXT) -> str:
    """A whole file, of at most `limit` characters."""
    with open_text(path) as stream:
        text = stream.read(limit + 1)
    if len(text) > limit:
        raise InputError(f"is longer than the limit of {limit:,} characters", source_name(path))
    return text


def ending_among(path: FilePath | None, endings: Collection[str]) -> str:
    """An output's ending in lower case. It promises a format, so it must be one that is written."""
    ending = Path(path or "").suffix.lower()
    if ending[1:].isdigit():  # as in run.1
        ending = ""
    if ending not in endings:
        known = ", ".join(dict.fromkeys(filter(None, endings)))
        kind = ending or "a file with no ending"
        raise InputError(f"cannot write {kind} here; end the name in one of {known}", path)
    return ending


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)
        return
    target = Path(path).resolve()
    scratch = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
    try:
        if target.is_dir():
            raise InputError("is a folder; name a file to write", path)
        scratch.touch()
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        _put_in_place(scratch, target, path)
    finally:
        scratch.unlink(missing_ok=True)


def _put_in_place(scratch: Path, target: Path, path: FilePath) -> None:
    try:
        scratch.replace(target)
    except PermissionError as error:  # on Windows, a file that another program holds open
        beside = scratch.replace(target.with_stem(f"{target.stem}-{scratch.name[1:9]}"))
        raise InputError(
            f"cannot be replaced ({error.strerror}); close it in any program that has it open. "
            f"The new version is saved beside it as {beside.name}",
            path,
        ) from None


def write_file(path: FilePath, content: str | bytes) -> None:
    """Write a file atomically."""
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def make_folder(path: FilePath) -> Path:
    """With the folders above it, unless it is there."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", path) from None
    return Path(path)


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Text that starts like a formula gets an apostrophe, or a spreadsheet would run it.

    In much of Europe a spreadsheet also starts a cell after a semicolon, so there it gets a space.
    """

    def inert(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        text = re.sub(r'(?<=;)(?="*[=+@-])', " ", cell)
        return f"'{text}" if text.startswith(tuple("=+-@\t\r")) else text

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()
