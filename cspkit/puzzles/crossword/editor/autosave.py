"""Keeping a draft in the user's file, which is the only one that the editor writes.

Every change is saved, so there is no recovery file. What a puzzle format has no place for (pencil
marks, bans, settings) goes in a versioned field that other programs pass over: `cspkit:editor`
in ipuz and JSON, and a `CSPK` section, compressed, in .puz.
"""

import json
import os
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from cspkit.errors import InputError
from cspkit.files import write_file
from cspkit.puzzles.crossword.editor import edits
from cspkit.puzzles.crossword.editor.arguments import as_type
from cspkit.puzzles.crossword.editor.draft import Draft, blank, draft_of
from cspkit.puzzles.crossword.files.jpz import is_jpz
from cspkit.puzzles.crossword.files.opening import json_values, parsed, read_bytes
from cspkit.puzzles.crossword.files.puz import UNFILLED, loaded
from cspkit.puzzles.crossword.files.reporting import reporting_on
from cspkit.puzzles.crossword.files.saving import rendered
from cspkit.puzzles.crossword.grid.crossword import Cell, Slot
from cspkit.puzzles.crossword.puzzle import Puzzle, with_output

VERSION = 1
FIELD, SECTION = "cspkit:editor", b"CSPK"
MAX_SECTION = 65_535
KINDS = ("ipuz", "puz", "json")


class Autosave:
    """With no path, nothing is kept."""

    def __init__(self, path: str | None) -> None:
        self.path = path
        self.name = Path(path).name if path else ""
        self.unreadable: list[str] = []  # what the file has that a save would drop
        self.unwritable: list[str] = []  # what the draft has that the last save left out
        self.problem = ""  # why the last save failed
        self.changed_outside = False
        self._seen: bytes | None = None
        if path is not None:
            if _kind(path) not in KINDS:
                raise InputError("the name must end in .ipuz, .puz or .json", path)
            if not Path(path).resolve().parent.is_dir():
                raise InputError("cannot be written: there is no such folder", path)

    def load(self) -> Draft:
        content = self._on_disk()
        losses: list[str] = []
        draft = unpacked(content, self.path or "", losses) if content else blank()
        self._seen, self.unreadable = content, list(dict.fromkeys(losses))
        self.problem, self.changed_outside = "", False
        return draft

    def save(self, draft: Draft, force: bool = False) -> None:
        """Write atomically, but not over another program's work unless forced. Sets `problem`."""
        if self.path is None:
            return
        try:
            current = self._on_disk()
            self.changed_outside = not force and current not in (None, self._seen)
            if self.changed_outside:
                raise InputError("another program has changed the file")
            if current is not None and not os.access(self.path, os.W_OK):
                raise InputError("the file is read-only")
            losses: list[str] = []
            content = packed(draft, _kind(self.path), losses)
            write_file(self.path, content)
        except (InputError, OSError) as error:
            self.problem = error.message if isinstance(error, InputError) else str(error.strerror)
        else:
            self._seen, self.problem, self.unreadable = content, "", []
            self.unwritable = [loss for loss in losses if loss != UNFILLED]  # they read back

    @property
    def exists(self) -> bool:
        return bool(self._seen)

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path and os.path.exists(self.path) else None


def packed(draft: Draft, kind: str, losses: list[str]) -> bytes:
    [content] = rendered([draft.puzzle], kind, losses)
    notes = {
        "version": VERSION,
        "symmetry": draft.symmetry,
        "pencilled": sorted(draft.pencilled),
        "banned": sorted(draft.banned),
        "min_score": draft.min_score,
        "spare_clues": sorted(draft.spare_clues.items()),
    }
    if draft.written_for:
        notes["written_for"] = sorted(draft.written_for.items())
    text = json.dumps(notes, ensure_ascii=False)
    if isinstance(content, str):
        fields, line = content.rstrip().removesuffix("}").rstrip(), "\n" * (kind == "ipuz")
        return f'{fields},{line} "{FIELD}": {text}{line}}}\n'.encode()
    if draft == draft_of(draft.puzzle):  # nothing to add, so leave the file plain
        return content
    file = loaded(content, [])
    file.extensions[SECTION] = zlib.compress(text.encode())
    if len(file.extensions[SECTION]) > MAX_SECTION:
        losses.append(".puz cannot hold so many pencil marks and bans")
        return content
    return file.tobytes()


def unpacked(content: bytes, name: str, losses: list[str]) -> Draft:
    """The draft in the bytes of a file of that name."""
    try:
        source = content if _kind(name) in ("puz", "jpz") else content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; if it is .puz, give it that ending", name) from None
    with reporting_on(name):
        puzzle, *others = map(with_output, parsed(source, losses))
        if others or not isinstance(puzzle, Puzzle):
            found = f"{len(others) + 1} puzzles" if others else "a word search"
            raise InputError(f"holds {found}; the editor takes one crossword")
        return _annotated(draft_of(puzzle), source)


def _annotated(draft: Draft, source: str | bytes) -> Draft:
    try:
        if (notes := _notes(source)) is None:
            return draft
        if notes["version"] != VERSION:
            raise InputError("was saved by a newer editor; upgrade cspkit")

        def read(name: str, kind: Any) -> Any:
            return as_type(notes.get(name, []), kind, draft.puzzle)

        draft = replace(
            edits.symmetry(draft, read("symmetry", str)),
            banned=frozenset(read("banned", list[str])),
            min_score=read("min_score", int | None),
            spare_clues=dict(read("spare_clues", list[tuple[str, str]])),
            written_for={
                slot: tuple(letters)
                for slot, letters in read("written_for", list[tuple[Slot, list[str]]])
                if slot in draft.puzzle.clues
            },
        )
        return replace(draft, pencilled=frozenset(filter(draft.at, read("pencilled", list[Cell]))))
    except InputError:
        raise
    except (TypeError, ValueError, KeyError, RecursionError, zlib.error):
        return draft  # another program has reshaped the puzzle under the marks: all is typed


def _notes(source: str | bytes) -> Any:
    if isinstance(source, str):
        return next(json_values(source))[1].get(FIELD)
    section = None if is_jpz(source) else loaded(source, []).extensions.get(SECTION)
    return json.loads(zlib.decompress(section)) if section else None


def _kind(name: str) -> str:
    return Path(name).suffix.lower().lstrip(".")
