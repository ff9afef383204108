"""The options of `cspkit compare` that list settings and sizes."""

import re
from contextlib import suppress
from decimal import Decimal
from itertools import product
from typing import Any

import click

from cspkit.analysis.comparing.families import MAX_RUNS
from cspkit.analysis.comparing.measures import MEASURES
from cspkit.analysis.comparing.sweep import ENDINGS, plotter
from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.files import ending_among, replacing
from cspkit.model.display import counted


def _settings(context: click.Context, option: click.Option, given: list[str]) -> dict[str, Any]:
    """Each is labelled by its values: `inference=fc,select=mrv` is "fc mrv"."""
    labelled: dict[str, Any] = {}
    for text in given:
        keywords = options.named_values(context, option, text.replace(",", " ").split())
        label = " ".join(v if isinstance(v, str) else f"{k}={v}" for k, v in keywords.items())
        labelled[text if label in labelled else label or "auto"] = keywords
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
    if given is None:
        return None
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
            values += options.named_values(context, option, [f"{name}={part}"]).values()
    return {name.strip(): values}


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
        help="Runs of each size, with consecutive seeds.",
    ),
    click.option(
        "--measure",
        "measures",
        multiple=True,
        type=click.Choice(MEASURES),
        help="What a sweep's tables and plots show.",
    ),
)


def position(stats: Stats) -> str:
    """How far a sweep has got."""
    place = f"model {stats.details['model']:,} of {stats.details['models']:,}"
    return f"{place}: {stats.backend}, {counted(stats.nodes, 'node')}" if stats.backend else place


def check_outputs(paths: list[str]) -> None:
    """Before the work, not after it."""
    for path in paths:
        if ending_among(path, ENDINGS) != ".csv":
            plotter()
        with suppress(_Untouched), replacing(path):
            raise _Untouched


class _Untouched(Exception):
    """Leaves `replacing` with the file as it was."""
