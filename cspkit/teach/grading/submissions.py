"""Finding the students and their code in a folder, as a learning platform delivers it."""

import io
import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from cspkit.drawing.text import one_line
from cspkit.errors import InputError
from cspkit.files import FilePath

CODE = (".py", ".ipynb")
MOST_BYTES = 50_000_000  # in a file: a notebook holds its pictures
MOST_CODE = 1_000_000  # characters of Python in a file
MOST_FILES = 100  # of one student

# How learning platforms name a student's file or folder.
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<name>.+?)_attempt_\d{4}(-\d\d){5}_?(?P<file>.*)")
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - .+?( - (?P<file>.*))?")
CANVAS = re.compile(r"(?P<name>[^_]+)(_LATE|_late)?_(?P<id>\d+)_\d{4,}_(?P<file>.+)")
RESUBMITTED = re.compile(r"-\d+(?=\.py$)")  # Canvas numbers it, which would break an import


@dataclass(frozen=True)
class Program:
    """A file's Python, by the place that messages call it: a notebook has one for each cell."""

    name: str
    cells: dict[str, str]

    @property
    def text(self) -> str:
        return "\n".join(self.cells.values())


@dataclass
class Submission:
    student: str
    id: str  # the platform's number, if its names have one
    programs: list[Program] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # each file that could not be, and why
    others: list[str] = field(default_factory=list)  # the files that are no code


def submissions_in(
    folder: FilePath, ignored: Collection[FilePath] = ()
) -> tuple[list[Submission], list[str]]:
    """The students in the order of their names, and the files that belong to none."""
    try:
        entries = sorted(Path(folder).iterdir())
    except NotADirectoryError:
        raise InputError("is not a folder; unzip it, or put it in one", folder) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", folder) from None
    skipped = {Path(each).resolve() for each in ignored}
    named = {
        entry: unicodedata.normalize("NFC", entry.name)
        for entry in entries
        if not _is_clutter(entry.name) and entry.resolve() not in skipped
    }
    by_platform, strays = _by_platform(named.values()), []
    found: dict[tuple[str, str], Submission] = {}
    for entry, name in named.items():
        if name in by_platform:
            student, id, given = by_platform[name]
        elif entry.is_dir() or (entry.is_file() and name.lower().endswith((*CODE, ".zip"))):
            student, id, given = name if entry.is_dir() else Path(name).stem, "", name
        else:
            strays.append(one_line(name))
            continue
        submission = found.setdefault((student, id), Submission(one_line(student).strip(), id))
        for file, opener in _files(entry, given, submission):
            _add(submission, file, opener)
    if not found:
        remedy = "it should hold a .py, .ipynb or .zip file, or a folder, for each student"
        raise InputError(f"has no submissions; {remedy}", folder)
    return sorted(found.values(), key=lambda each: (_for_sorting(each.student), each.id)), strays


def _by_platform(names: Collection[str]) -> dict[str, tuple[str, str, str]]:
    """For each name that a platform made: the student, their id, and their name for the file."""
    told: dict[str, tuple[str, str, str]] = {}
    for form in CANVAS, BRIGHTSPACE, BLACKBOARD, MOODLE:
        matches = list(filter(None, map(form.fullmatch, names)))
        students = [match["name"] for match in matches]
        if form is CANVAS and len(set(students)) == 1 < len(students):
            continue  # such as cs_101_2024_ann.py and cs_101_2024_bob.py
        shared = os.path.commonprefix(students) if form is BLACKBOARD else ""  # noqa: RUF071
        title = shared.rfind("_") + 1  # the assignment's, with which Blackboard starts each name
        for match in matches:
            id = match.groupdict().get("id", "")
            file = RESUBMITTED.sub("", match["file"]) if form is CANVAS else match["file"]
            told[match.string] = match["name"][title:], id, file or match.string
    return told


def _for_sorting(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold()


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "site-packages")


Opener = Callable[[], IO[bytes]]


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _files(entry: Path, name: str, submission: Submission) -> Iterator[tuple[str, Opener]]:
    """Each file that is, or is within, the entry, by the name that the student gave it."""
    if not entry.is_dir():
        yield name, _opener(entry)
        return

    def unread(error: OSError) -> None:
        submission.unread.append(f"{Path(error.filename).name} cannot be read: {error.strerror}")

    for here, folders, files in os.walk(entry, onerror=unread):
        folders[:] = sorted(each for each in folders if not _is_clutter(each))
        if "pyvenv.cfg" in files:  # a virtual environment
            folders.clear()
        for path in filter(Path.is_file, (Path(here, each) for each in sorted(files))):
            yield path.relative_to(entry).as_posix(), _opener(path)


def _add(submission: Submission, name: str, opener: Opener, zipped: bool = False) -> None:
    path = PurePosixPath(one_line(name).replace("\\", "/").lstrip("/"))
    ending = path.suffix.lower()
    if any(map(_is_clutter, path.parts)) or name.endswith("/"):
        return
    if ending not in (CODE if zipped else (*CODE, ".zip")):
        submission.others.append(path.name)
        return
    if len(submission.programs) + len(submission.unread) >= MOST_FILES:
        if (note := f"only the first {MOST_FILES} files were read") not in submission.unread:
            submission.unread.append(note)
        return
    try:
        with opener() as stream:
            if ending != ".zip":
                submission.programs.append(_program(str(path), stream.read(MOST_BYTES + 1)))
                return
            with zipfile.ZipFile(stream) as archive:
                for member in archive.namelist():
                    _add(submission, member, partial(archive.open, member), zipped=True)
    except InputError as error:
        submission.unread.append(f"{path} {error}")
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        submission.unread.append(f"{path} cannot be read: {cause}")


def _program(name: str, content: bytes) -> Program:
    if len(content) > MOST_BYTES:
        raise InputError(f"is larger than the limit of {MOST_BYTES // 10**6} MB")
    # An accent saved in an older encoding, as in a comment, should cost no marks.
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()
    if "\0" in text:
        raise InputError("is not UTF-8 text")
    program = Program(name, _cells(name, text) if name.lower().endswith(".ipynb") else {name: text})
    if len(program.text) > MOST_CODE:
        raise InputError(f"has more than the limit of {MOST_CODE:,} characters of code")
    return program


def _cells(name: str, text: str) -> dict[str, str]:
    try:
        return {
            f"{name}, cell {number}": "".join(cell["source"]).replace("\r\n", "\n")
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("is not a Jupyter notebook") from None
