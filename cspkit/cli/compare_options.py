"""The arguments of `cspkit compare` that list instances, solvers, sizes and outputs."""

import math
import re
from contextlib import suppress
from decimal import Decimal
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

import click

from cspkit.analysis.comparing import minizinc_runs
from cspkit.analysis.comparing.instances import MAX_RUNS, models_in
from cspkit.analysis.comparing.measures import MEASURES
from cspkit.analysis.comparing.solvers import label_of
from cspkit.analysis.comparing.study import CLOCKS, ENDINGS
from cspkit.backends.registry import BACKENDS
from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.drawing import saving
from cspkit.files import JSON_ENDINGS, TEXT_ENDINGS, ending_among, make_folder, replacing
from cspkit.formats.unpack import inner_ending
from cspkit.model.display import counted


def instances(files: list[str], kind: str | None) -> list[tuple[str, dict[str, Any]]]:
    """Each file with its own parameters. Data, in files or a folder, goes to the model before."""
    groups: list[list[tuple[str, dict[str, Any]]]] = []
    for file in files:
        takes_data = groups and (kind or inner_ending(groups[-1][0][0])) == "mzn"
        if takes_data and _is_data(Path(file)):
            for _, own in groups[-1]:
                own["data"] = [*own.get("data", ()), file]
        else:
            groups.append(_with_parameters(file))
    return [each for group in groups for each in group]


def _is_data(path: Path) -> bool:
    return not models_in(path) if path.is_dir() else path.suffix.lower() in (".dzn", ".json")


def _with_parameters(text: str) -> list[tuple[str, dict[str, Any]]]:
    """`golomb:n=6..9` is four instances."""
    if not (parts := re.fullmatch(r"(.+?):(\w+=.*)", text)) or Path(text).exists():
        return [(text, {})]
    choices = dict(map(_values, re.split(r",(?= *\w+=)", parts[2])))
    if not 0 < math.prod(map(len, choices.values())) <= MAX_RUNS:
        raise click.BadParameter(f"{text} must give from 1 to {MAX_RUNS:,} instances")
    return [
        (parts[1], dict(zip(choices, each, strict=True))) for each in product(*choices.values())
    ]


def _backends(context: click.Context, option: click.Option, given: list[str]) -> list[str] | None:
    names = []
    for name in (x.strip() for each in given for x in each.split(",")):
        names += [name] if name.startswith(minizinc_runs.PREFIX) else name.lower().split()
    for name in names:
        if name not in ("auto", *BACKENDS) and not name.startswith(minizinc_runs.PREFIX):
            raise click.BadParameter(
                f"{name!r} is not one of auto, {', '.join(BACKENDS)}; "
                f"for one of MiniZinc's solvers, write {minizinc_runs.PREFIX}{name}"
            )
    return names or None


def _settings(context: click.Context, option: click.Option, given: list[str]) -> dict[str, Any]:
    """Each is labelled by its values: `inference=fc,select=mrv` is "fc mrv"."""
    labelled: dict[str, Any] = {}
    for text in given:
        keywords = options.values_in(text.replace(",", " ").split())
        label = label_of(keywords)
        labelled[text if label in labelled else label] = keywords
    return labelled


def rows(backends: list[str] | None, settings: dict[str, dict[str, Any]]) -> Any:
    """Each setting runs on each of the backends, unless it names its own."""
    if not (backends and settings):
        return settings or backends
    crossed = {}
    for backend, (label, keywords) in product(backends, settings.items()):
        prefix = "" if len(backends) == 1 or "backend" in keywords else f"{backend} "
        crossed[prefix + label] = {"backend": backend, **keywords}
    return crossed


def _sizes(context: click.Context, option: click.Option, given: str | None) -> Any:
    return None if given is None else dict([_values(given)])


def _values(given: str) -> tuple[str, list[Any]]:
    name, equals, text = given.partition("=")
    if not equals:
        raise click.BadParameter(f"name the parameter to vary, as in n={given}")
    values: list[Any] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if re.fullmatch(r"[\d.]*\d[-:]\d[\d.]*", part) and ".." not in part:
            raise click.BadParameter(f"write a range as {re.sub('[-:]', '..', part)}")
        if ".." in part:
            values += _span(part)
        else:
            values += options.values_in([f"{name}={part}"]).values()
    return name.strip(), values


def _span(text: str) -> list[Any]:
    """`FIRST..LAST` or `FIRST..LAST:STEP`, in decimals, so that 0.1 steps land on the end."""
    ends, _, stride = text.partition(":")
    try:
        first, last = map(Decimal, ends.split(".."))
        step = Decimal(stride or 1)
        count = int((last - first) // step) + 1 if first <= last and step > 0 else 0
    except (ArithmeticError, ValueError):
        count = 0
    if not 0 < count <= MAX_RUNS:
        raise click.BadParameter(
            f"write a rising range like 4..12 or 0.2..0.6:0.05, of at most {MAX_RUNS:,} values, "
            f"not {text!r}"
        )
    kind = int if first == int(first) and step == int(step) else float
    if kind is float and not stride:
        raise click.BadParameter(f"give the step too, as in {text}:0.1")
    return [kind(first + step * number) for number in range(count)]


backends = click.option(
    "--backend",
    "--backends",
    "backends",
    multiple=True,
    callback=_backends,
    metavar="NAME,NAME",
    help=f"Which to run, with each --setting; all by default: {', '.join(BACKENDS)}. "
    "A solver of MiniZinc's is named as in minizinc:gecode.",
)
settings = click.option(
    "--setting",
    "settings",
    multiple=True,
    callback=_settings,
    metavar="NAME=VALUE,...",
    help="A row with these keywords, as in inference=fc,select=mrv. Give it once for each row.",
)
sizes = options.together(
    click.option(
        "--sizes",
        callback=_sizes,
        metavar="NAME=VALUES",
        help="Sweep a parameter of the model: n=4..12, n=8,16,32 or tightness=0.2..0.6:0.05.",
    ),
    click.option(
        "--repeats",
        type=options.Whole(min=1),
        default=1,
        metavar="N",
        help="Runs of each instance or size, with consecutive seeds.",
    ),
    click.option(
        "--measure",
        "measures",
        multiple=True,
        type=click.Choice(MEASURES),
        help="What a sweep's tables and plots show.",
    ),
)


study = options.together(
    click.option("--journal", metavar="FILE", help="Keep each run here, and resume from it."),
    click.option(
        "--memory-limit", type=options.Whole(min=1), metavar="MB", help="For each run's process."
    ),
    click.option(
        "--clock",
        type=click.Choice(list(CLOCKS)),
        help="The times that tables and plots of many instances show; wall by default.",
    ),
    click.option("--report", metavar="FOLDER", help="Write every table and plot into a folder."),
)


def position(stats: Stats) -> str:
    """How far a study has got."""
    place = f"model {stats.details['model']:,} of {stats.details['models']:,}"
    return f"{place}: {stats.backend}, {counted(stats.nodes, 'node')}" if stats.backend else place


def check_outputs(paths: list[str], report: str | None) -> None:
    """Before the work, not after it."""
    endings = {ending_among(path, (*ENDINGS, *JSON_ENDINGS, *TEXT_ENDINGS)) for path in paths}
    if report is not None or endings & set(saving.ENDINGS):
        import_module("cspkit.analysis.comparing.plots")
    inside = [] if report is None else [str(make_folder(report) / "runs.csv")]
    for path in *paths, *inside:
        with suppress(_Untouched), replacing(path):
            raise _Untouched


class _Untouched(Exception):
    """Leaves `replacing` with the file as it was."""
