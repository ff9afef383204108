"""`cspkit trace`."""

import warnings
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from cspkit.backends.registry import backend_named
from cspkit.backends.textbook.backend import ALGORITHMS
from cspkit.cli import options
from cspkit.cli.model_file import read_in_time
from cspkit.cli.output import Exit, effort, exit_status, json_line, progress, say
from cspkit.errors import InputError
from cspkit.formats.python import blaming
from cspkit.loading import gallery
from cspkit.model.display import counted, listing
from cspkit.model.model import Model, freeze
from cspkit.teach.recorders.registry import RECORDERS
from cspkit.teach.recorders.textbook import TRACED
from cspkit.teach.trace import MAX_EVENTS, SEARCH_SETTINGS, Trace, format_of, load_trace
from cspkit.teach.trace import trace as record

VARIED = ("algorithm", "backend", "inference", "order", "seed", "select")
RECORDING = (*VARIED, "all_solutions", "assume", "forbid", "max_events", "versus")
SAVED = (".json", ".jsonl", ".ndjson")


def _changes(context: click.Context, option: click.Option, given: list[str]) -> list[Any]:
    """One run for each `--versus inference=fc,select=first`."""
    runs = [options.named_values(context, option, each.split(",")) for each in given]
    for name in set().union(*runs).difference(VARIED):
        raise click.BadParameter(f"{name!r} is not one of {', '.join(VARIED)}")
    return runs


def _varied(keywords: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A further run keeps those of the first's settings that it has a use for."""
    unused = SEARCH_SETTINGS - {*ALGORITHMS.get(str(changes.get("algorithm")), SEARCH_SETTINGS)}
    recorders = RECORDERS.get(str(changes.get("backend")), ())
    if recorders and not backend_named(recorders[-1].backend).textbook_settings:
        unused = SEARCH_SETTINGS
    elif SEARCH_SETTINGS & changes.keys():
        unused.add("backend")
    return {**{name: keywords[name] for name in keywords.keys() - unused}, **changes}


def _warn_of_foreign_values(model: Model, assume: dict[str, Any], forbid: dict[str, Any]) -> None:
    problem = freeze(model)
    given = [("--assume", x, value) for x, value in problem.pairs(assume)]
    for x, values in problem.pairs(forbid):  # an array's entries come one to a variable
        given += [("--forbid", x, v) for v in (values if isinstance(values, list) else [values])]
    for option, x, value in given:
        if value not in x.domain:
            known = listing(x.values, most=8, last="or") if x.domain.size <= 1000 else ""
            advice = f", which can be {known}" if known else ""
            say(f"warning: {option} {x}={value}: {value!r} is not a value of {x}{advice}")


def _or_a_puzzle(command: Callable[..., Exit]) -> Callable[..., Exit]:
    """FILE and DATA may be a pencil puzzle's words. A gallery model comes before a genre alone."""

    @wraps(command)
    def run(file: str, data: tuple[str, ...], is_puzzle: bool, **rest: Any) -> Exit:
        is_model = Path(file).is_file() or file.lower().replace("-", "_") in gallery()
        if is_puzzle or ((data or not is_model) and _starts_a_puzzle(file, bool(data))):
            from cspkit.cli.puzzle_argument import puzzle_named

            if rest["parameters"] or rest["kind"]:
                raise click.UsageError("a pencil puzzle takes no -p or --format")
            return command(file=file, data=(), puzzle=puzzle_named([file, *data]), **rest)
        return command(file=file, data=data, puzzle=None, **rest)

    return run


def _starts_a_puzzle(word: str, has_file: bool) -> bool:
    from cspkit.puzzles.pencil import genre_named
    from cspkit.puzzles.pencil.addresses import is_address

    if is_address(word) or word.lower().endswith(".py"):
        return has_file or is_address(word)
    try:
        return bool(genre_named(word))
    except InputError:
        return False


def _recorded(
    model: Any, source: str, runs: list[dict[str, Any]], title: str, report: Any
) -> list[Trace]:
    with blaming(source), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is not a value of ")  # said before, with the option
        return [record(model, title=title, progress=report, **run) for run in runs]


def _reopened(path: str, model: Any) -> list[Trace]:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
        if is_given and option.name in RECORDING:
            raise click.UsageError(f"{option.opts[0]} is for recording, and {path} is recorded")
    loaded = load_trace(path, model)
    return [loaded] if isinstance(loaded, Trace) else loaded.traces


@click.command()
@_or_a_puzzle
@options.model_file
@click.option("--puzzle", "is_puzzle", is_flag=True, help="FILE is a genre or a puzzle's address.")
@click.option("--replay", metavar="SAVED", help="Open this trace or move log of FILE's model.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="A .html player; .txt or .jsonl; or for slides .gif, .pdf, .png or .svg.",
)
@click.option(
    "--all/--first",
    "all_solutions",
    default=None,
    help="Go on to the end of the search (the default for exact cover), or stop at a solution.",
)
@click.option(
    "--algorithm",
    type=click.Choice(TRACED),
    help="backtracking unless given; propagate is inference with no search.",
)
@options.heuristics
@click.option(
    "--assume",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.named_values,
    help="Start with this variable fixed.",
)
@click.option(
    "--forbid",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.exclusions,
    help="Start with this value ruled out.",
)
@click.option(
    "--versus",
    multiple=True,
    metavar="SETTING=VALUE,...",
    callback=_changes,
    help="Show beside it a run with this changed, as in inference=fc. Give it once for each.",
)
@click.option(
    "--max-events",
    type=options.Whole(min=1),
    default=MAX_EVENTS,
    show_default=True,
    help="Cut the trace here.",
)
@click.option(
    "--backend",
    type=click.Choice(list(RECORDERS), case_sensitive=False),
    default="auto",
    help="local records swaps; auto is dlx for exact cover, and otherwise textbook.",
)
@options.time_limit
@options.seed
@options.as_json
def trace(
    file: str,
    parameters: dict[str, Any],
    kind: str | None,
    puzzle: Any,
    replay: str | None,
    output: str | None,
    versus: list[dict[str, Any]],
    as_json: bool,
    **keywords: Any,
) -> Exit:
    """Record a search to step through. With no -o, print a sentence for each step.

    FILE is a model, or a pencil puzzle as for `cspkit puzzle`: a genre, a genre and a file, or an
    address. It may also be a saved .jsonl trace or .json move log, which is opened again.
    """
    if output == "-":
        output = None
    if output is not None:
        format_of(output)  # before the work, not after it
    model, source, title = puzzle, "", puzzle.genre.name if puzzle else Path(file).stem
    if not (puzzle or kind or replay) and Path(file).suffix.lower() in SAVED:
        replay = file
    elif not puzzle:
        statement = read_in_time(file, parameters, kind, as_json, keywords)
        model, source = statement.model, statement.source
    if not replay and (keywords["assume"] or keywords["forbid"]):
        rules = puzzle.model() if puzzle else model
        _warn_of_foreign_values(rules, keywords["assume"], keywords["forbid"])
    runs = [keywords, *(_varied(keywords, changes) for changes in versus)]
    title = "" if title == "-" else title.replace("_", " ")
    with progress() as report:
        traces = (
            _reopened(replay, model) if replay else _recorded(model, source, runs, title, report)
        )
        shown = traces[0].beside(*traces[1:])
        if output is not None:
            report(f"writing {output}")
            shown.save(output)
    if output is None and not as_json:
        print(shown.text(), end="")
    for each in traces:
        if as_json:
            counts = {"count": each.stats.solutions, "events": len(each.events)}
            print(json_line(each.status, each.complete, each.stats, **counts))
        elif output is not None:
            work = "" if replay else f"; {effort(each.stats)}"
            say(f"{each.ending} ({counted(len(each.events), 'event')}{work})")
    return max(exit_status(each.status, each.complete) for each in traces)
