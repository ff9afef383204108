"""Our own JSON: what `--json` prints, and what a `.json` file holds, one puzzle a line.

It is the one format that keeps everything. Fields that would be empty are left out, apart from
`grid`, `entries` and `unplaced`.
"""

import json
from dataclasses import asdict
from typing import Any

from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import (
    CrosswordData,
    Entry,
    Unplaced,
    blocks_of,
    is_freeform,
)
from cspkit.puzzles.crossword.grid.word_search import Hidden, WordSearchData

VERSION = 1
CROSSWORD, WORD_SEARCH = "cspkit-crossword", "cspkit-wordsearch"
CREDITS = ("title", "author", "copyright", "notes")
MARKS = ("circles", "givens", "outside", "bars")


def to_record(sheet: PuzzleData) -> dict[str, Any]:
    """The puzzle as plain lists and dicts, ready for `json.dumps`."""
    record: dict[str, Any] = {
        "format": CROSSWORD if isinstance(sheet, CrosswordData) else WORD_SEARCH,
        "version": VERSION,
        "grid": [list(row) for row in sheet.grid],
        "entries": [
            _entry(each) if isinstance(each, Entry) else asdict(each) for each in sheet.entries
        ],
        "unplaced": [each.word for each in sheet.unplaced],
    }
    optional = {name: getattr(sheet, name) for name in CREDITS}
    optional["reasons"] = {each.word: each.reason for each in sheet.unplaced}
    optional["phrases"] = sorted(sheet.phrases)
    optional["labels"] = dict(sheet.labels)
    if isinstance(sheet, CrosswordData):
        optional |= {name: sorted(map(list, getattr(sheet, name))) for name in MARKS}
        if is_freeform(sheet):
            optional["outside"] = "all"
    return record | {name: value for name, value in optional.items() if value}


def _entry(entry: Entry) -> dict[str, Any]:
    names = ("number", "direction", "row", "col", "word", "clue")
    record = {name: getattr(entry, name) for name in names}
    if entry.clue_cell is not None:
        record["clue_cell"] = list(entry.clue_cell)
    if not entry.finished:
        record["unfinished"] = True
    return record


def data_in(record: Any) -> PuzzleData:
    """The puzzle that `to_record` gave this for. Words and numbers follow from the grid."""
    if not isinstance(record, dict) or not isinstance(record.get("grid"), list):
        raise InputError("is not a puzzle: expected a JSON object with a `grid` of rows")
    kind, version = record.get("format", CROSSWORD), record.get("version", VERSION)
    if kind not in (CROSSWORD, WORD_SEARCH):
        raise InputError(f"has the format {kind!r}; expected {CROSSWORD} or {WORD_SEARCH}")
    if str(version) != str(VERSION):
        raise InputError(f"is version {version!r} of the format, not {VERSION}; upgrade cspkit")
    try:
        return _word_search(record) if kind == WORD_SEARCH else _crossword(record)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"has an entry with no {error}") from None
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"has a field of the wrong kind: {error}") from None


def _text(value: Any) -> str:
    if not isinstance(value, str | None):
        raise TypeError(f"{value!r:.40} is not text")
    return (value or "").encode().decode()  # JSON can spell half a character, which is not text


def _shared(record: dict[str, Any]) -> dict[str, Any]:
    reasons = record.get("reasons", {})
    words = map(_text, record.get("unplaced", []))
    return {
        "grid": [[_text(cell) for cell in row] for row in record["grid"]],
        "unplaced": [Unplaced(word, _text(reasons.get(word))) for word in words],
        "phrases": list(map(_text, record.get("phrases", []))),
        "labels": {name: _text(text) for name, text in record.get("labels", {}).items()},
        **{name: _text(record.get(name)) for name in CREDITS},
    }


def _crossword(record: dict[str, Any]) -> CrosswordData:
    entries = {
        (e["row"], e["col"], e["direction"].strip().lower()): e for e in record.get("entries", [])
    }
    marks = {name: record.get(name, ()) for name in MARKS}
    if marks["outside"] == "all":
        marks["outside"] = blocks_of(record["grid"])
    return CrosswordData(
        clues={slot: _text(entry.get("clue")) for slot, entry in entries.items()},
        clue_cells={slot: e["clue_cell"] for slot, e in entries.items() if e.get("clue_cell")},
        **marks,
        **_shared(record),
    )


def _word_search(record: dict[str, Any]) -> WordSearchData:
    entries = [
        Hidden(
            _text(each["word"]),
            each["row"],
            each["col"],
            each["direction"],
            _text(each.get("clue")),
        )
        for each in record.get("entries", [])
    ]
    return WordSearchData(entries=entries, **_shared(record))


def as_json(puzzle: PuzzleData) -> str:
    return json.dumps(to_record(puzzle), ensure_ascii=False)
