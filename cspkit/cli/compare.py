"""`cspkit compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from cspkit.analysis.comparing.compare import compare as compare_backends
from cspkit.analysis.comparing.report import Comparison
from cspkit.analysis.comparing.sweep import ENDINGS, Sweep
from cspkit.backends.registry import BACKENDS
from cspkit.budget import Stats
from cspkit.cli import options, sweep_options
from cspkit.cli.model_file import read_in_time
from cspkit.cli.output import (
    Exit,
    destination,
    ending_of,
    exit_status,
    json_line,
    progress,
)
from cspkit.formats.python import blaming


def _names(context: click.Context, option: click.Option, given: list[str]) -> list[str] | None:
    choice = click.Choice(["auto", *BACKENDS], case_sensitive=False)
    names = [name for each in given for name in each.replace(",", " ").split()]
    return [choice.convert(name, option, context) for name in names] or None


@click.command()
@options.model_file
@click.option(
    "--backend",
    "--backends",
    "backends",
    multiple=True,
    callback=_names,
    metavar="NAME,NAME",
    help=f"Which to run, with each --setting; all by default: {', '.join(BACKENDS)}.",
)
@options.all_or_count
@click.option("--one", is_flag=True, help="Ask for one solution only.")
@click.option(
    "--time-limit",
    type=options.Seconds(min=0),
    metavar="SECONDS",
    help="For each backend. By default 10, and less once one has finished quickly.",
)
@options.seed
@options.workers
@sweep_options.settings
@sweep_options.sizes
@options.as_json
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Write to a file. A sweep takes several: .csv, or a plot as .png, .svg or .pdf.",
)
def compare(
    file: str,
    parameters: dict[str, Any],
    kind: str | None,
    backends: list[str] | None,
    list_all: bool,
    count: bool,
    one: bool,
    as_json: bool,
    settings: dict[str, dict[str, Any]],
    sizes: dict[str, list[Any]] | None,
    repeats: int,
    measures: list[str],
    outputs: list[str],
    **keywords: Any,
) -> Exit:
    """Run a model on several backends or settings, and check that they agree."""
    if list_all + count + one > 1:
        raise click.UsageError("give only one of --all, --count and --one")
    question = options.question(list_all, count) if list_all or count or one else None
    entries = sweep_options.rows(backends, settings)
    if sizes is not None:
        if kind is not None or file == "-":
            raise click.UsageError("a sweep reads FILE for each size; name a file with its ending")
        sweep_options.check_outputs(outputs)
        with progress() as report:
            swept = compare_backends(
                file,
                entries,
                question=question,
                sizes=sizes,
                repeats=repeats,
                parameters=parameters,
                progress=lambda stats: report(sweep_options.position(stats)),
                **keywords,
            )
        return _report_sweep(swept, measures, outputs, as_json)
    if repeats > 1 or measures or len(outputs) > 1:
        raise click.UsageError("--repeats, --measure and a second -o are for a sweep; add --sizes")
    if outputs and Path(outputs[0]).suffix.lower() in ENDINGS:
        raise click.UsageError(f"{outputs[0]} is for a sweep; add --sizes, if only with one size")
    _, as_json = ending_of(outputs[0] if outputs else None, as_json)
    statement = read_in_time(file, parameters, kind, as_json, keywords)
    statement.check_question(question)
    with blaming(statement.source), destination(outputs[0] if outputs else None) as stream:
        with progress() as report:
            outcome = compare_backends(
                statement.model, entries, question=question, progress=report, **keywords
            )
        print(_as_json(outcome) if as_json else outcome, file=stream)
    return exit_status(outcome.status, outcome.complete) if outcome.agree else Exit.DISAGREE


def _report_sweep(swept: Sweep, measures: list[str], outputs: list[str], as_json: bool) -> Exit:
    for path in outputs:  # first, so that a closed pipe cannot lose them
        swept.save(path, *measures)
    if as_json:
        for run in swept.runs:
            print(_as_json(run.comparison, size=run.size, seed=run.seed))
    else:
        print(swept.table(*measures))
    if not swept.agree:
        return Exit.DISAGREE
    return max(exit_status(run.comparison.status, run.comparison.complete) for run in swept.runs)


def _as_json(outcome: Comparison, **fields: Any) -> str:
    total = Stats(
        nodes=sum(row.nodes for row in outcome),
        seconds=sum(row.stats.seconds for row in outcome),
        build_seconds=sum(row.build_seconds for row in outcome),
    )
    best = next((row for row in outcome if row.complete), None)
    counts = [row.count for row in outcome if row.count is not None]
    return json_line(
        outcome.status,
        outcome.complete,
        total,
        **fields,
        agree=outcome.agree,
        compared=outcome.compared,
        count=max(counts, default=None),
        objective=best and best.objective,
        rows=[{"backend": row.backend, **asdict(row)} for row in outcome],
        disagreements=[
            {"message": each.message, "witness": dict(each.witness) if each.witness else None}
            for each in outcome.disagreements
        ],
    )
