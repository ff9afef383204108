"""The solvers of a comparison: each one's label and keywords, checked before anything runs."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from cspkit.analysis.comparing import function_runs, minizinc_runs
from cspkit.analysis.comparing.instances import distinct
from cspkit.backends.registry import AUTOMATIC, BACKENDS, backend_named
from cspkit.errors import ModelError
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.model import Model
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

Backends = Iterable[Any] | Mapping[str, Any] | None
Solvers = dict[str, dict[str, Any]]


def labelled(backends: Any, shared: Keywords) -> Solvers:
    if backends is None and "backend" in shared:
        raise ModelError("compare takes several backends; write backends=[...]")
    if backends is None:
        backends = sorted(BACKENDS, key=lambda name: not backend_named(name).complete)
        if Options.of(shared).settings.explicit:
            backends = [name for name in backends if backend_named(name).textbook_settings]
    elif isinstance(backends, str) or callable(backends):
        backends = [backends]
    given = backends.items() if isinstance(backends, Mapping) else ((None, b) for b in backends)
    labels, settings = [], list[Any]()
    for label, choice in given:
        own = dict(choice) if isinstance(choice, Mapping) else {"backend": choice}
        labels.append(label_of(own) if label is None else str(label))
        settings.append({**shared, **own})
        if minizinc_runs.is_named(settings[-1]):
            minizinc_runs.check(settings[-1])
        elif function_runs.is_given(settings[-1]):
            function_runs.check(settings[-1])
        else:
            Options.of(searching(settings[-1]))
    if not labels:
        raise ModelError("there are no backends to compare")
    return dict(zip(distinct(labels), settings, strict=True))


def label_of(keywords: Mapping[str, Any]) -> str:
    """Such as `fc mrv` or `native learning=False`."""

    def word(name: str, value: Any) -> str:
        own = getattr(value, "name", None) or (callable(value) and function_runs.name_of(value))
        return value if isinstance(value, str) else own or f"{name}={value}"

    return " ".join(word(*each) for each in keywords.items() if each[0] != "prepare") or "auto"


def is_foreign(settings: Mapping[str, Any]) -> bool:
    """Is it none of cspkit's backends, so that its solutions cannot be checked?"""
    return minizinc_runs.is_named(settings) or function_runs.is_given(settings)


def reads_for_itself(settings: Mapping[str, Any]) -> bool:
    """Does it need the instance's file, and so a process of its own?"""
    return is_foreign(settings) or "free" in settings


def searching(settings: Mapping[str, Any]) -> Any:
    """The keywords for `solve`. `free` is for reading the instance."""
    return {name: value for name, value in settings.items() if name != "free"}


def warm_up(settings: Mapping[str, Any]) -> None:
    """Solve a tiny model, so that the backend's times include no imports."""
    backend = settings.get("backend", "auto")
    for name in AUTOMATIC if backend == "auto" else (backend,):
        if name in BACKENDS:
            _warm_up(name)


@cache
def _warm_up(backend: str) -> None:
    model = Model()
    model.add(AllDifferent(model.array("x", 3, range(3))))
    Solver(model, backend=backend, seed=0).solve()
    if backend_named(backend).textbook_settings:
        Solver(model, backend=backend, inference="fc").solve()
    if "learning" in backend_named(backend).keywords:
        model.minimize(model["x"].sum())
        Solver(model, **searching({"backend": backend, "learning": True})).solve()
