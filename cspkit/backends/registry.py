"""The backends by name. Each is imported when first used, as some imports are slow."""

from importlib import import_module

from cspkit.backends.base import Backend
from cspkit.errors import ModelError

BACKENDS = {
    "native": "cspkit.backends.native.backend:Native",
    "dlx": "cspkit.backends.dlx.backend:Dlx",
    "cpsat": "cspkit.backends.cpsat.backend:CpSat",
    "local": "cspkit.backends.local.backend:Local",
    "textbook": "cspkit.backends.textbook.backend:Textbook",
    "python-constraint": "cspkit.backends.python_constraint:PythonConstraint",
}
AUTOMATIC = ("local", "dlx", "native")  # what `auto` chooses among; the last takes any model


def backend_named(name: str | type[Backend]) -> type[Backend]:
    if isinstance(name, type):
        return name
    if name not in BACKENDS:
        raise ModelError(f"there is no backend {name!r}; choose from auto, {', '.join(BACKENDS)}")
    module, _, attribute = BACKENDS[name].partition(":")
    backend: type[Backend] = getattr(import_module(module), attribute)
    return backend


def is_complete(name: str | type[Backend]) -> bool:
    """Can it tell when it has found every solution? What `auto` ends with always can."""
    return name == "auto" or backend_named(name).complete
