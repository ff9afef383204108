"""Reading a model from a file of any known kind, or from the gallery."""

import os
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import InputError, LimitReached
from cspkit.files import FilePath, source_name
from cspkit.formats.statement import Statement
from cspkit.formats.unpack import inner_ending, model_text
from cspkit.model.model import Model

# Each module has `read(text, source, parameters) -> Statement`.
READERS = {
    "py": "cspkit.formats.python",
    "dlx": "cspkit.formats.dlx",
    "xml": "cspkit.formats.xcsp3.reader",
    "fzn": "cspkit.formats.flatzinc.reader",
    "mzn": "cspkit.formats.minizinc",
    "col": "cspkit.puzzles.colouring.dimacs",
    "non": "cspkit.puzzles.nonogram.reader",
}


def load(path: FilePath, /, **parameters: Any) -> Model:
    """The model in a file, or the gallery's model of that name. The keywords are as for `-p`."""
    return read_statement(path, parameters).model


def read_statement(
    path: FilePath,
    parameters: Mapping[str, Any],
    kind: str | None = None,
    *,
    question: str | None = None,
    time_limit: float | None = None,
) -> Statement:
    """`kind` is the file's usual ending, for when its name does not say.

    Given the `question`, the model is one that suits it. `time_limit` raises `LimitReached`.
    """
    name, (path, kind) = source_name(path), locate(path, kind)
    source = source_name(path)
    reader, budget = import_module(READERS[kind]), Budget(time_limit)
    try:
        with budget.in_force() if time_limit is not None else nullcontext():
            statement: Statement = reader.read(model_text(path), source, parameters)
            statement.check_question(question)
            if question is None and statement.located:
                statement = statement.located()
            if question == "one" and statement.decide:
                statement = replace(statement, model=statement.decide(), decide=None)
    except LimitReached:
        raise LimitReached(f"the time limit was reached in reading {name}") from None
    except InputError as error:
        if error.source == source:
            error.source = name  # a gallery model, as the user knows it
        raise
    return replace(statement, seconds=time.perf_counter() - budget.started)


def locate(path: FilePath, kind: str | None = None) -> tuple[FilePath, str]:
    """The file, which for a gallery name is the gallery's, and its kind."""
    if kind is None and not Path(path).suffix and not Path(path).is_file() and path != "-":
        path = _from_gallery(source_name(path))
    if (kind := kind or inner_ending(path)) not in READERS:
        raise InputError(_unknown_kind(kind), source_name(path))
    return path, kind


def _unknown_kind(ending: str) -> str:
    if ending in ("zip", "tar", "tgz", "7z"):
        return "is an archive; take the model file out of it first"
    if ending == "dzn":
        return "is data for a MiniZinc model; name the .mzn file first, and then this"
    endings = ", ".join(f".{known}" for known in READERS)
    return f"cannot tell what kind of model this is; end its name in {endings}, or give --format"


def gallery() -> dict[str, Path]:
    """The models that ship with the package, by name."""
    package = Path(__file__).parent
    folder = package / "gallery" if (package / "gallery").is_dir() else package.parent / "models"
    return {path.stem: path for path in sorted(folder.glob("[!_]*.py"))}


def _from_gallery(name: str) -> Path:
    path = gallery().get(name.lower().replace("-", "_"))
    if path is None:
        near = [file for ending in READERS if os.path.isfile(file := f"{name}.{ending}")]
        remedy = f"did you mean {near[0]}?" if near else "`cspkit models` lists those"
        raise InputError(f"is not a file or a gallery model; {remedy}", name)
    return path
