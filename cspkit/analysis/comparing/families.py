"""Families of models: building one for each size and repeat of a sweep."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice, product
from numbers import Integral
from os import PathLike
from typing import Any

from cspkit.analysis.comparing.report import Comparison
from cspkit.analysis.comparing.sweep import Run, Sweep
from cspkit.budget import Stats
from cspkit.errors import ModelError
from cspkit.files import FilePath
from cspkit.formats.python import blaming
from cspkit.formats.statement import UnknownParameter
from cspkit.loading import read_statement
from cspkit.model.domains import plain
from cspkit.model.model import Model

Family = Callable[..., Model] | FilePath  # a function that builds a model, or a model file
Sizes = Iterable[Any] | Mapping[str, Iterable[Any]]
Progress = Callable[[Stats], None] | None

MAX_RUNS = 100_000


def sweep(
    family: Family,
    sizes: Sizes,
    repeats: int,
    first_seed: int,
    parameters: Mapping[str, Any],
    compare: Callable[[Model, int, Progress], Comparison],
    progress: Progress,
) -> Sweep:
    """Repeats have consecutive seeds, for the search and for a model that takes `seed`."""
    if not isinstance(repeats, Integral) or repeats < 1:
        raise ModelError(f"repeats must be a whole number above 0, not {repeats!r}")
    name, values = _varied(sizes, MAX_RUNS // repeats)
    in_file = isinstance(family, str | PathLike)
    if not (in_file or callable(family)):
        raise ModelError("with sizes, give a function that builds the model from a size")
    if in_file and name is None:
        raise ModelError('name the parameter of the model to vary, as in sizes={"n": range(4, 9)}')
    runs: list[Run] = []

    def report(stats: Stats) -> None:
        if progress is not None:
            place = {"model": len(runs) + 1, "models": len(values) * repeats}
            progress(replace(stats, details={**stats.details, **place}))

    for size, seed in product(values, range(first_seed, first_seed + repeats)):
        report(Stats())  # a quick search ends before it first reports
        given = {**parameters, **({} if name is None else {name: size})}
        if callable(family):
            seeded = {"seed": seed} if "seed" in inspect.signature(family).parameters else {}
            model, source = family(*[size] * (name is None), **seeded | given), ""
        else:
            model, source = _load(family, given, seed)
        with blaming(source):
            runs.append(Run(size, seed, compare(model, seed, report)))
    return Sweep(name or "size", runs)


def _varied(sizes: Any, most: int) -> tuple[str | None, list[Any]]:
    name = None
    if isinstance(sizes, Mapping) and len(sizes) == 1:
        ((name, sizes),) = sizes.items()
    if isinstance(sizes, str | Mapping) or not isinstance(sizes, Iterable):
        raise ModelError('sizes must be like range(4, 9), or {"n": range(4, 9)} to name them')
    values = [plain(size) for size in islice(sizes, most + 1)]
    if not 0 < len(values) <= most:
        raise ModelError(f"a sweep takes from 1 to {MAX_RUNS:,} models, repeats included")
    return name, list(dict.fromkeys(values))


def _load(path: FilePath, parameters: Mapping[str, Any], seed: int) -> tuple[Model, str]:
    try:
        statement = read_statement(path, {"seed": seed, **parameters})
    except UnknownParameter as error:
        if error.name != "seed" or "seed" in parameters:
            raise
        statement = read_statement(path, parameters)
    return statement.model, statement.source
