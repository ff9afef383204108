"""Turning a function, and the model that it holds, into bytes that another process can run."""

import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import ModuleType
from typing import Any

import cloudpickle

from cspkit.errors import ModelError
from cspkit.model.expressions import Expression
from cspkit.model.problem import Problem
from cspkit.model.walk import bottom_up


def pack(value: Any) -> bytes:
    """Pickle with the user's own code included.

    A worker that imported the user's modules afresh might not find them, and would miss whatever
    the program has changed in them since.
    """
    with suppress(Exception), _by_value():  # it fails on a module that holds, say, a lock
        return bytes(cloudpickle.dumps(value))
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise ModelError(
            f"the model cannot be sent to other workers ({error}); keep open files, locks and "
            "connections out of its functions and values, or leave out `workers` and `executor`"
        ) from None


def nodes_of(problem: Problem) -> list[Expression]:
    """Every expression, after those below it. Pickled in this order, none needs deep recursion."""
    roots = [constraint.condition for constraint in problem.constraints]
    roots += [problem.objective.expression] if problem.objective else []
    nodes: dict[Expression, None] = {}
    for root in roots:
        nodes.update(dict.fromkeys(bottom_up(root, nodes)))
    return list(nodes)


def is_installed(name: str | None) -> bool:
    """Is this module part of Python, of cspkit or of a library, and so not the user's own?"""
    module = sys.modules.get(name or "")
    if name is None or module is None or name == "__main__":
        return False
    file = getattr(module, "__file__", None) or ""
    if not file and getattr(module, "__spec__", None) is None:  # made while the program ran
        return False
    return is_ours(name) or not file.endswith(".py") or file.startswith(_library_folders())


def is_ours(name: str | None) -> bool:
    return (name or "").partition(".")[0] == "cspkit"


@cache
def _library_folders() -> tuple[str, ...]:
    return (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


@contextmanager
def _by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and module.__name__ == name
        if name not in already and not is_installed(name)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
