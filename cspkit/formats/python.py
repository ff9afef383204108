"""Model files: Python that defines `build(**parameters)`, and perhaps `show(solution)`."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from cspkit.budget import keep_time
from cspkit.drawing.saving import Drawn
from cspkit.errors import CspError, InputError, LimitReached
from cspkit.formats.statement import Statement, check_parameters
from cspkit.model.model import Model
from cspkit.model.solution import Solution


@contextmanager
def running(text: str, source: str) -> Iterator[ModuleType]:
    """Run a user's file. What goes wrong in it, in the block too, is reported at its line."""
    module = ModuleType("__cspkit_model__")
    module.__file__ = source
    linecache.cache[source] = (len(text), None, text.splitlines(keepends=True), source)
    with blaming(source), _importable(module, Path(source).parent):
        try:
            code = compile(text, source, "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = getattr(error, "msg", error)
            raise InputError(
                f"is not Python: {cause}", source, getattr(error, "lineno", 0)
            ) from None
        exec(code, vars(module))
        yield module


def read(text: str, source: str, parameters: Mapping[str, Any]) -> Statement:
    with running(text, source) as module:
        build = getattr(module, "build", None)
        if not callable(build):
            raise InputError("must define build(), returning a csp.Model", source)
        arguments = _arguments(inspect.signature(build), parameters, source)
        model = build(**parameters)
    if not isinstance(model, Model):
        message = f"build() must return a csp.Model, not {model!r}"
        raise InputError(message, source, _first_line(build))
    return Statement(model, _bound_show(getattr(module, "show", None), arguments, source), source)


def _bound_show(show: Any, arguments: Mapping[str, Any], source: str) -> Any:
    """`show` gets those of `build`'s arguments that it names after the solution."""
    if not callable(show):
        return None
    signature = inspect.signature(show)
    given = {name: arguments[name] for name in list(signature.parameters)[1:] if name in arguments}
    try:
        signature.bind(None, **given)
    except TypeError:
        message = "show() must take the solution, and then only parameters of build()"
        raise InputError(message, source, _first_line(show)) from None

    def shown(solution: Solution) -> str | Drawn:
        if (text := show(solution, **given)) is None:
            raise InputError("show() must return the text, not print it", source, _first_line(show))
        return text if isinstance(text, Drawn) else str(text)

    return shown


def _first_line(function: Any) -> int | None:
    return getattr(getattr(function, "__code__", None), "co_firstlineno", None)


@contextmanager
def _importable(module: ModuleType, folder: Path) -> Iterator[None]:
    """As for a script: dataclasses can find the module, and it can import its neighbours."""
    sys.modules[module.__name__] = module
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.modules.pop(module.__name__, None)


def _arguments(
    signature: inspect.Signature, parameters: Mapping[str, Any], source: str
) -> dict[str, Any]:
    """The parameters with `build`'s defaults, having checked that it can be called with them."""
    declared = signature.parameters.values()
    if all(each.kind is not each.VAR_KEYWORD for each in declared):
        check_parameters(parameters, signature.parameters, source)
    try:
        signature.bind(**parameters)
    except TypeError as error:
        raise InputError(f"build() is {error}; give it with -p NAME=VALUE", source) from None
    defaults = {each.name: each.default for each in declared if each.default is not each.empty}
    return {**defaults, **parameters}


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Report an exception that came through the model file as bad input, at its line there."""
    try:
        yield
    except Exception as error:
        if isinstance(error, LimitReached):
            keep_time()  # the reader's own limit is no fault of the file's
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == source]
        if not lines or (isinstance(error, InputError) and error.source):
            raise
        plain = isinstance(error, CspError) or type(error) is ValueError
        cause = str(error) if plain else f"{type(error).__name__}: {error}"
        raise InputError(cause, source, lines[-1]) from error
