"""MiniZinc models, flattened by the `minizinc` program; and telling that program about cspkit."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from cspkit.backends.registry import BACKENDS
from cspkit.budget import keep_time
from cspkit.errors import CspError, InputError
from cspkit.files import FilePath, make_folder, write_file
from cspkit.formats.flatzinc import reader
from cspkit.formats.statement import Statement, check_parameters
from cspkit.formats.unpack import model_text
from cspkit.model.solution import Solution
from cspkit.version import VERSION

LIBRARY = Path(reader.__file__).resolve().with_name("library")
MOST_LOCATED = 300_000  # characters of FlatZinc: with each constraint's origin it is ten times that


def register(folder: FilePath | None = None, identity: str = "org.cspkit.cspkit") -> Path:
    """Write the solver's configuration into the folder, or where MiniZinc looks for a user's.

    Given a file, MiniZinc still prefers a configuration that it knows with the same `identity`.
    """
    if folder is None:
        folder = json.loads(ask("--config-dirs")[0])["userSolverConfigDir"]
    make_folder(folder)
    backends = ":".join(["opt", "auto", *BACKENDS])
    configuration = {
        "id": identity,
        "name": "cspkit",
        "description": "Constraint programming for puzzles, in Python",
        "version": VERSION,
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
    with TemporaryDirectory() as scratch:
        model, flat, layout = (Path(scratch, f"model.{end}") for end in ("mzn", "fzn", "ozn"))
        if source.endswith(".mzn"):
            model = Path(source).absolute()
        else:  # it was piped or packed
            write_file(model, text)
        options = ["-c", "--solver", register_for_now(scratch), "-I", Path(source).parent, model]
        options = with_data(options, parameters, source, scratch)
        _, remarks = ask(*options, "--fzn", flat, "--ozn", layout, *["--keep-paths"] * located)
        flattened, output_model = model_text(flat), model_text(layout)
    if remarks and not located:
        warnings.warn(f"MiniZinc says: {remarks}", stacklevel=2)
    try:
        free = {"free": parameters.get("free", False)}
        statement = reader.read(flattened, f"{source}, flattened", free)
    except InputError as error:
        raise InputError(error.message, source) from None
    if not (located or flattened[MOST_LOCATED:]) and source.endswith(".mzn"):
        statement = replace(statement, located=partial(read, text, source, parameters, True))
    assert statement.show is not None
    return replace(statement, show=_Layout(statement.show, output_model))


def data_files(parameters: Mapping[str, Any]) -> list[Path]:
    data = parameters.get("data", [])
    try:
        return list(map(Path, [data] if isinstance(data, str | PathLike) else data))
    except TypeError:
        raise InputError(f"data must name a file, or list some, not {data!r}") from None


def with_data(
    options: Sequence[Any],
    parameters: Mapping[str, Any],
    source: str,
    scratch: FilePath,
    program: Sequence[str] | None = None,
) -> list[Any]:
    """The options that name a model, and after them its data files and its other parameters."""
    options = [*options, *(file.absolute() for file in data_files(parameters))]
    given = {name: value for name, value in parameters.items() if name not in ("data", "free")}
    if given:  # MiniZinc ignores JSON that it has no use for
        interface, _ = ask(*options, "--model-interface-only", program=program)
        check_parameters(given, json.loads(interface)["input"], source)
        write_file(values := Path(scratch, "given.json"), json.dumps(given, default=_as_json))
        options.append(values)
    return list(options)


def with_includes(files: Iterable[Path]) -> list[Path]:
    """The files and, after them, those beside them that they include."""
    found = {file.resolve(): file for file in files}
    for file in (pending := list(found.values())):
        with suppress(OSError, ValueError):  # reading the model will say what is wrong
            text = file.read_text("utf-8", "replace") if file.suffix == ".mzn" else ""
            for name in re.findall(r'%.*|\binclude\s*"([^"]+)"', text):
                for other in file.parent / name, pending[0].parent / name:
                    if other.is_file() and found.setdefault(other.resolve(), other) is other:
                        pending.append(other)
    return pending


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
        process = held.enter_context(started(*options, stdin=subprocess.PIPE, stderr=errors))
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


def started(
    *arguments: Any, program: Sequence[str] | None = None, **streams: Any
) -> "subprocess.Popen[str]":
    """`program` is a command to run in place of `minizinc`."""
    name, *words = program or ["minizinc"]
    if (found := shutil.which(name)) is None:
        raise CspError(
            f"this needs the {name} program on the PATH; install MiniZinc from "
            "https://www.minizinc.org, or with `apt install minizinc` or `brew install minizinc`"
        )
    command = [found, *words, *arguments]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **streams
    )


def ask(*arguments: Any, program: Sequence[str] | None = None) -> tuple[str, str]:
    """What it prints, and its warnings. It stops with the budget in force."""
    streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with started(*arguments, program=program, **streams) as process:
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
