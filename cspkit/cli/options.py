"""Options that several commands share. Those about searching are named as the keywords are."""

import ast
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import click

from cspkit.backends.registry import BACKENDS
from cspkit.drawing.saving import PAPERS
from cspkit.formats.unpack import inner_ending
from cspkit.loading import READERS
from cspkit.solving.options import CHOICES, MOST_PROCESSES, Keywords

CONNECTING = 10  # seconds to wait for a Dask scheduler

Command = TypeVar("Command", bound=Callable[..., Any])


class Whole(click.IntRange):
    name = "whole number"  # as in "'x' is not a valid whole number"


class Seconds(click.FloatRange):
    name = "number of seconds"


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def named_values(context: click.Context, option: click.Option, given: list[str]) -> dict[str, Any]:
    return values_in(given)


def values_in(given: list[str]) -> dict[str, Any]:
    parameters = {}
    for pair in given:
        name, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write NAME=VALUE, not {pair!r}")
        try:
            parameters[name.strip()] = ast.literal_eval(text)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            parameters[name.strip()] = text
    return parameters


def exclusions(context: click.Context, option: click.Option, given: list[str]) -> dict[str, Any]:
    excluded: dict[str, list[Any]] = {}
    for pair in given:
        for name, value in named_values(context, option, [pair]).items():
            excluded.setdefault(name, []).append(value)
    return excluded


def _tuning(context: click.Context, option: click.Option, given: list[str]) -> dict[str, Any]:
    keywords = named_values(context, option, given)
    for name in keywords.keys() & Keywords.__annotations__:
        raise click.BadParameter(
            f"{name} is not a backend's own keyword; see --help for its option"
        )
    return keywords


def _cluster(context: click.Context, option: click.Option, address: str | None) -> Any:
    if address is None:
        return None
    import logging

    try:
        from distributed import Client
    except ImportError:
        raise click.BadParameter("it needs Dask: pip install distributed") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks of its own
    try:
        client = Client(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise click.BadParameter(f"no Dask scheduler answers at {address} ({error})") from None
    return context.with_resource(client)


backend = click.option(
    "--backend",
    type=click.Choice(["auto", *BACKENDS], case_sensitive=False),
    default="auto",
    help="What solves the model; auto chooses from its structure.",
)
time_limit = click.option(
    "--time-limit", type=Seconds(min=0), metavar="SECONDS", help="Stop after this long."
)
paper = click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    default="a4",
    help="For a PDF. [default: a4]",
)
font = click.option(
    "--font",
    type=click.Path(exists=True, dir_okay=False),
    help="For a PDF: a .ttf or .otf file to prefer to the installed fonts.",
)
seed = click.option("--seed", type=int, metavar="N", help="Make random choices, repeatably.")
workers = together(
    click.option(
        "--workers",
        type=Whole(1, MOST_PROCESSES),
        default=1,
        metavar="N",
        help="Share the work among N processes, or for cpsat, N threads.",
    ),
    click.option(
        "--scheduler",
        "executor",
        metavar="ADDRESS",
        callback=_cluster,
        help="Share the work across the Dask cluster whose scheduler is here.",
    ),
)
search = together(backend, time_limit, seed, workers)
checkpoint = click.option(
    "--checkpoint", metavar="FILE", help="With --count: keep progress here, and resume from it."
)

heuristics = together(
    *(
        click.option(
            f"--{name}",
            type=click.Choice(choices, case_sensitive=False),
            help=f"Textbook search: {about}.",
        )
        for (name, choices), about in zip(
            CHOICES.items(),
            ("what to infer", "which variable next", "which value first"),
            strict=True,
        )
    )
)

tuning = click.option(
    "--tune",
    "tuning",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_tuning,
    help="A keyword of the named backend's own, such as method=links for dlx, or log=True "
    "or linearization_level=2 for cpsat.",
)

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a problem.")
output = click.option("-o", "--output", metavar="FILE", help="Write to a file.")

count = click.option("--count", is_flag=True, help="Count the solutions.")
all_or_count = together(
    click.option("--all", "list_all", is_flag=True, help="List every solution."), count
)


def _data_as_a_parameter(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def run(data: tuple[str, ...], parameters: dict[str, Any], **rest: Any) -> Any:
        for file in data:
            takes_data = (rest["kind"] or inner_ending(rest["file"])) in ("mzn", "dzn")
            if not (takes_data and file.lower().endswith((".dzn", ".json", ".mzn"))):
                raise click.UsageError(
                    f"{file} is one file too many; only a .mzn model takes more, as its data"
                )
        return command(parameters=parameters | ({"data": list(data)} if data else {}), **rest)

    return run


model_options = together(
    click.option(
        "-p",
        "--parameter",
        "parameters",
        multiple=True,
        metavar="NAME=VALUE",
        callback=named_values,
        help="A parameter of the model: a Python literal, or else text.",
    ),
    click.option(
        "--format",
        "kind",
        type=click.Choice(list(READERS), case_sensitive=False),
        help="The kind of FILE, where its name does not say.",
    ),
)
model_file = together(
    _data_as_a_parameter, click.argument("file"), click.argument("data", nargs=-1), model_options
)


def question(list_all: bool, count: bool, checkpoint: str | None = None) -> str:
    """`one`, `all` or `count`, from the flags of `all_or_count`."""
    if list_all and count:
        raise click.UsageError("give --all or --count, not both")
    if checkpoint is not None and not count:
        raise click.UsageError("--checkpoint keeps the progress of a count; add --count")
    return "all" if list_all else "count" if count else "one"
