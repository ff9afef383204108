"""The journal of a comparison: a line of JSON for each run that has ended, to resume from.

A line is used only if it is whole, its key is that of the run, and each file that the run read is
still the same. Any other line is left where it is.
"""

import hashlib
import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cspkit.analysis.comparing.runs import Moment, Row
from cspkit.backends.base import Query
from cspkit.budget import Stats
from cspkit.errors import InputError
from cspkit.files import FilePath, write_file
from cspkit.model.model import Model, freeze
from cspkit.solving.checkpoints import fingerprint
from cspkit.solving.checkpoints.digests import Labelled, digest
from cspkit.version import VERSION as RELEASE

FORMAT = "cspkit comparison"
VERSION = 1


@dataclass(frozen=True)
class Entry:
    row: Row
    seeded: bool  # did the model take the seed, so that another seed is another model?
    files: Mapping[str, str | None]  # each one that was read, with its digest


class Contents(fingerprint.Meaning):
    """Digests for keys. A model is known by its objective and advice too, as they decide times."""

    def stand_in(self, value: Any) -> Labelled | None:
        if isinstance(value, os.PathLike):
            return Labelled("path", [Path(value).as_posix()])
        if not isinstance(value, Model):
            return super().stand_in(value)
        problem = freeze(value)
        goal = problem.objective and (problem.objective.expression, problem.objective.maximize)
        advice = list(problem.phases), dict(problem.weights), problem.restarts
        return Labelled("problem", [fingerprint.of(problem, Query()), goal, advice])


def file_digest(path: FilePath) -> str | None:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


class Journal:
    def __init__(self, path: FilePath) -> None:
        self.path, self._digest = Path(path), cache(file_digest)
        self._lines: dict[str, list[Any]] = {}
        self._warned = False
        if self.path.is_file() and self.path.stat().st_size:
            self._read()
            self._append("")  # which also shows, before any work, that it can be written
        else:
            write_file(path, json.dumps({"format": FORMAT, "version": VERSION}) + "\n")

    def find(self, key: str, label: str) -> Entry | None:
        for line in reversed(self._lines.get(key, ())):
            if all(self._digest(name) == known for name, known in line["files"].items()):
                if line["cspkit"] != RELEASE and not self._warned:
                    self._warned = True
                    made = f"{self.path} has runs that cspkit {line['cspkit']} made"
                    warnings.warn(f"{made}; remove it to make them again", stacklevel=2)
                row = Row(**line["row"] | {"label": label, "stats": Stats(**line["row"]["stats"])})
                history = tuple(Moment(*each) for each in row.history)
                return Entry(replace(row, history=history), line["seeded"], line["files"])
        return None

    def add(self, key: str, instance: str, seed: int | None, entry: Entry) -> None:
        fields = {"instance": instance, "seed": seed, **asdict(entry), "cspkit": RELEASE}
        line = json.loads(json.dumps({**fields, "key": key}, default=_encoded))
        self._append(json.dumps({**line, "check": digest(json.dumps(line))}) + "\n")

    def _append(self, text: str) -> None:
        """On a line of its own, even after one that was half written."""
        try:
            with self.path.open("ab+") as file:
                file.seek(-1, os.SEEK_END)
                file.write(b"\n" * (file.read(1) != b"\n") + text.encode())
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", self.path) from None

    def _read(self) -> None:
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            heading = _parsed(file.readline(1000))
            if heading.get("format") != FORMAT:
                raise InputError("is not a comparison's journal; name a new file", self.path)
            if heading.get("version") != VERSION:
                remedy = "upgrade cspkit, or name a new file"
                raise InputError(f"is a journal of another version; {remedy}", self.path)
            for text in file:
                line = _parsed(text)
                if line.pop("check", None) == digest(json.dumps(line)):
                    line = json.loads(text, object_hook=_decoded)
                    self._lines.setdefault(line["key"], []).append(line)


def _parsed(text: str) -> dict[str, Any]:
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return line if isinstance(line, dict) else {}


def _encoded(value: Any) -> Any:
    if isinstance(value, Fraction):
        return {"/": [value.numerator, value.denominator]}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _decoded(record: dict[str, Any]) -> Any:
    return Fraction(*record["/"]) if "/" in record else record
