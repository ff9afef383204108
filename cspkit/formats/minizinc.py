"""MiniZinc models, flattened by the `minizinc` program; and telling that program about cspkit."""

import json
import shlex
import shutil
import subprocess
import sys
import warnings
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from cspkit.backends.registry import BACKENDS
from cspkit.budget import keep_time
from cspkit.errors import CspError, InputError
from cspkit.files import FilePath, write_file
from cspkit.formats.flatzinc import reader
from cspkit.formats.statement import Statement, check_parameters
from cspkit.formats.unpack import model_text
from cspkit.model.solution import Solution

LIBRARY = Path(reader.__file__).resolve().with_name("library")
MOST_LOCATED = 300_000  # characters of FlatZinc: with each constraint's origin it is ten times that


def register(folder: FilePath | None = None, identity: str = "org.cspkit.cspkit") -> Path:
    """Write the solver's configuration into the folder, or where MiniZinc looks for a user's.

    Given a file, MiniZinc still prefers a configuration that it knows with the same `identity`.
    """
    if folder is None:
        folder = json.loads(_minizinc("--config-dirs")[0])["userSolverConfigDir"]
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", folder) from None
    backends = ":".join(["opt", "auto", *BACKENDS])
    configuration = {
        "id": identity,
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


def register_for_now(scratch: FilePath) -> Path:
    """A configuration to name by its path, whatever else has been registered."""
    return register(scratch, "org.cspkit.temporary")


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
            model = Path(source).absolute()
        else:  # it was piped or packed
            write_file(model, text)
        options = ["-c", "--solver", register_for_now(scratch), "-I", Path(source).parent, model]
        options += [Path(file).absolute() for file in files]
        if given:  # MiniZinc ignores JSON that it has no use for
            interface, _ = _minizinc(*options, "--model-interface-only")
            check_parameters(given, json.loads(interface)["input"], source)
            write_file(values := Path(scratch, "given.json"), json.dumps(given, default=_as_json))
            options.append(values)
        _, remarks = _minizinc(
            *options, "--fzn", flat, "--ozn", layout, *["--keep-paths"] * located
        )
        flattened, output_model = model_text(flat), model_text(layout)
    if remarks and not located:
        warnings.warn(f"MiniZinc says: {remarks}", stacklevel=2)
    try:
        statement = reader.read(flattened, f"{source}, flattened", {"free": free})
    except InputError as error:
        raise InputError(error.message, source) from None
    if not (located or flattened[MOST_LOCATED:]) and source.endswith(".mzn"):
        statement = replace(statement, located=partial(read, text, source, parameters, True))
    assert statement.show is not None
    return replace(statement, show=_Layout(statement.show, output_model))


def _as_json(value: Any) -> Any:
    if isinstance(value, set | frozenset | range):
        return {"set": sorted(value)}
    if not hasattr(value, "tolist"):
        raise InputError(f"MiniZinc takes numbers, Booleans, text, lists and sets, not {value!r}")
    return value.tolist()


class _Layout:
    """Shows a solution as the model's own `output` item does. One `minizinc` lays them all out."""

    def __init__(self, flat: Callable[[Solution], object], output_model: str) -> None:
        self.flat, self.output_model, self.separator = flat, output_model, uuid4().hex

    @cached_property
    def _running(self) -> tuple[Any, Path]:
        """The process, and the file for its complaints."""
        held = ExitStack()
        weakref.finalize(self, held.close)
        scratch = Path(held.enter_context(TemporaryDirectory()))
        write_file(layout := scratch / "model.ozn", self.output_model)
        errors = held.enter_context(open(scratch / "errors", "wb"))  # noqa: SIM115
        options = "--ozn-file", layout, "--non-unique", "--soln-sep", self.separator
        process = held.enter_context(_started(*options, stdin=subprocess.PIPE, stderr=errors))
        held.callback(process.kill)
        return process, scratch / "errors"

    def __call__(self, solution: Solution) -> str:
        process, errors = self._running
        lines: list[str] = []
        print(self.flat(solution), "----------", sep="\n", file=process.stdin, flush=True)
        for line in process.stdout:
            if line.rstrip() == self.separator:
                return "".join(lines).rstrip("\n")
            lines.append(line)
        del self._running
        raise InputError(f"MiniZinc says: {errors.read_text('utf-8', 'replace').strip()}")


def _started(*arguments: Any, **streams: Any) -> "subprocess.Popen[str]":
    if (program := shutil.which("minizinc")) is None:
        raise CspError(
            "this needs the minizinc program on the PATH; install it from "
            "https://www.minizinc.org, or with `apt install minizinc` or `brew install minizinc`"
        )
    command = [program, *arguments]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **streams
    )


def _minizinc(*arguments: Any) -> tuple[str, str]:
    """What it prints, and its warnings. It stops with the budget in force."""
    with _started(*arguments, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            while True:
                try:
                    printed, complaints = process.communicate(timeout=0.05)
                    break
                except subprocess.TimeoutExpired:
                    keep_time()
        finally:
            process.kill()
    if process.returncode:
        raise InputError(f"MiniZinc says: {complaints.strip()}")
    return printed, complaints.strip()
