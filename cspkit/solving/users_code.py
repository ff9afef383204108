"""Telling the user's own code from libraries, and packing it for another process to run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

import cloudpickle

from cspkit.errors import ModelError
from cspkit.model.source import is_library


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


def is_installed(name: str | None) -> bool:
    """Is this module part of Python, of cspkit or of a library, and so not the user's own?"""
    module = sys.modules.get(name or "")
    if name is None or module is None or name == "__main__":
        return False
    file = getattr(module, "__file__", None) or ""
    if not file and getattr(module, "__spec__", None) is None:  # made while the program ran
        return False
    return is_ours(name) or not file.endswith(".py") or is_library(file)


def is_ours(name: str | None) -> bool:
    return (name or "").partition(".")[0] == "cspkit"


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
