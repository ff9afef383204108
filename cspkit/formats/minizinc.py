"""MiniZinc models, flattened by the `minizinc` program; and telling that program about cspkit."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cspkit.backends.registry import BACKENDS
from cspkit.budget import keep_time
from cspkit.errors import CspError, InputError
from cspkit.files import FilePath, read_text, write_file
from cspkit.formats.flatzinc import reader
from cspkit.formats.statement import Statement
from cspkit.model.solution import Solution

LIBRARY = Path(reader.__file__).resolve().with_name("library")
MOST_LOCATED = 300_000  # characters of FlatZinc: with each constraint's origin it is ten times that


def register(folder: FilePath | None = None) -> Path:
    """Write the solver's configuration into the folder, or where MiniZinc looks for a user's."""
    if folder is None:
        folder = json.loads(_minizinc("--config-dirs"))["userSolverConfigDir"]
    Path(folder).mkdir(parents=True, exist_ok=True)
    backends = ":".join(["opt", "auto", *BACKENDS])
    configuration = {
        "id": "org.cspkit.cspkit",
        "name": "cspkit",
        "description": "Constraint programming for puzzles, in Python",
        "version": version("cspkit"),
        "executable": _executable(Path(folder).absolute()),
        "mznlib": str(LIBRARY),
        "tags": ["cp", "int", "set", "restart"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "extraFlags": [["--backend", "What solves the model", backends, "auto"]],
    }
    path = Path(folder, "cspkit.msc")
    write_file(path, json.dumps(configuration, indent=2, ensure_ascii=False) + "\n")
    return path


def _executable(folder: Path) -> str | list[str]:
    """MiniZinc follows links, which would lead out of a virtual environment; so, a script."""
    command = [sys.executable, "-P", "-m", "cspkit", "minizinc", "run"]
    if sys.platform == "win32":
        return command
    write_file(script := folder / "fzn-cspkit", f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    return str(script)


def read(text: str, source: str, parameters: Mapping[str, Any], located: bool = False) -> Statement:
    """`data` is a data file or several, `free` is as for FlatZinc, and the rest are the model's."""
    given = dict(parameters)
    data, free = given.pop("data", []), given.pop("free", False)
    files = [data] if isinstance(data, str | PathLike) else list(data)
    with TemporaryDirectory() as scratch:
        model, flat, layout = (Path(scratch, f"model.{end}") for end in ("mzn", "fzn", "ozn"))
        if source.endswith(".mzn"):
            model = Path(source)
        else:  # it was piped or packed
            write_file(model, text)
        options = ["--solver", register(scratch), "--fzn", flat, "--ozn", layout]
        options += ["--cmdline-json-data", json.dumps(given, default=_as_json)] if given else []
        options += ["--keep-paths"] * located
        _minizinc("-c", *options, model.absolute(), *(Path(file).absolute() for file in files))
        text, output_model = read_text(flat), read_text(layout)
    try:
        statement = reader.read(text, f"{source}, flattened", {"free": free})
    except InputError as error:
        raise InputError(error.message, source) from None
    again = (
        None if located or text[MOST_LOCATED:] else partial(read, text, source, parameters, True)
    )
    show = partial(_shown, statement, output_model)
    return replace(statement, show=show, located=again if source.endswith(".mzn") else None)


def _as_json(value: Any) -> Any:
    if isinstance(value, set | frozenset | range):
        return {"set": sorted(value)}
    if not hasattr(value, "tolist"):
        raise InputError(f"MiniZinc takes numbers, Booleans, text, lists and sets, not {value!r}")
    return value.tolist()


def _shown(statement: Statement, output_model: str, solution: Solution) -> str:
    """As the model's own `output` item writes it."""
    assert statement.show is not None
    with TemporaryDirectory() as scratch:
        write_file(layout := Path(scratch, "model.ozn"), output_model)
        flat = f"{statement.show(solution)}\n----------\n"
        return _minizinc("--ozn-file", layout, "--soln-sep", "", given=flat).rstrip("\n")


def _minizinc(*arguments: Any, given: str | None = "") -> str:
    """What it prints. It stops with the budget in force."""
    if (program := shutil.which("minizinc")) is None:
        raise CspError(
            "this needs the minizinc program on the PATH; install it from "
            "https://www.minizinc.org, or with `apt install minizinc` or `brew install minizinc`"
        )
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([program, *arguments], encoding="utf-8", **pipes) as process:
        try:
            while True:
                try:
                    printed, complaints = process.communicate(given, timeout=0.05)
                    break
                except subprocess.TimeoutExpired:
                    given = None
                    keep_time()
        finally:
            process.kill()
    if process.returncode:
        raise InputError(f"MiniZinc says: {complaints.strip()}")
    return str(printed)
