"""A model file's text. If its name ends as a compressed file's does, it is unpacked on the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TextIO

from cspkit.budget import keep_time
from cspkit.errors import CspError, InputError
from cspkit.files import MAX_TEXT, FilePath, open_text, source_name

# The standard library's module for each ending. A Python may lack any of them.
COMPRESSIONS = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".lzma": "lzma",
    ".zst": "compression.zstd",
}
PIECE = 2**16  # characters read between looks at the clock


def inner_ending(path: FilePath) -> str:
    """`xml` for both `a.xml` and `a.xml.lzma`."""
    name = Path(path)
    return (Path(name.stem) if name.suffix.lower() in COMPRESSIONS else name).suffix[1:].lower()


def model_text(path: FilePath) -> str:
    """The limit is on the unpacked text, and no more than that is ever unpacked."""
    pieces, length = [], 0
    packed = Path(path).suffix.lower() in COMPRESSIONS
    with _unpacking(path) if packed else open_text(path) as stream:
        while piece := stream.read(PIECE):
            keep_time()
            if (length := length + len(piece)) > MAX_TEXT:
                message = f"is longer than the limit of {MAX_TEXT:,} characters"
                raise InputError(message, source_name(path))
            pieces.append(piece)
    return "".join(pieces)


@contextmanager
def _unpacking(path: FilePath) -> Iterator[TextIO]:
    ending = Path(path).suffix.lower()
    try:
        with import_module(COMPRESSIONS[ending]).open(path, "rt", encoding="utf-8-sig") as stream:
            yield stream
    except (CspError, MemoryError):
        raise
    except ImportError:
        raise InputError(f"this Python cannot open {ending} files; unpack it first", path) from None
    except UnicodeDecodeError:
        message = "is damaged, or its text is not UTF-8; unpack it and save it as UTF-8"
        raise InputError(message, path) from None
    except Exception as error:  # each module has errors of its own
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot be read: {error.strerror}", path) from None
        remedy = f"get it again, or if it is already unpacked, take {ending} off its name"
        raise InputError(f"is not a whole {ending} file ({error}); {remedy}", path) from None
