"""`cspkit compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from cspkit.analysis.comparing import minizinc_runs
from cspkit.analysis.comparing.compare import compare as compare_backends
from cspkit.analysis.comparing.instances import is_folder
from cspkit.analysis.comparing.report import Comparison
from cspkit.analysis.comparing.solvers import reads_for_itself
from cspkit.analysis.comparing.study import ENDINGS, Study
from cspkit.analysis.comparing.sweep import Sweep
from cspkit.budget import Stats
from cspkit.cli import compare_options, options
from cspkit.cli.model_file import read_in_time
from cspkit.cli.output import Exit, destination, ending_of, exit_status, json_line, progress
from cspkit.files import JSON_ENDINGS, write_file
from cspkit.formats.python import blaming


@click.command()
@click.argument("files", nargs=-1, required=True)
@options.model_options
@compare_options.backends
@options.all_or_count
@click.option("--one", is_flag=True, help="Ask for one solution only.")
@click.option(
    "--time-limit",
    type=options.Seconds(min=0),
    metavar="SECONDS",
    help="For each run. By default 10; on one model, less once a backend has finished quickly.",
)
@options.seed
@options.workers
@compare_options.settings
@compare_options.sizes
@compare_options.study
@options.as_json
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="Write to a file, or to several: the runs as .csv, the tables as .md or .tex, or a plot "
    "as .png, .svg or .pdf.",
)
def compare(
    files: list[str],
    parameters: dict[str, Any],
    kind: str | None,
    backends: list[str] | None,
    list_all: bool,
    count: bool,
    one: bool,
    as_json: bool,
    settings: dict[str, dict[str, Any]],
    measures: list[str],
    clock: str | None,
    report: str | None,
    outputs: list[str],
    **keywords: Any,
) -> Exit:
    """Run models on several backends or settings, and check that they agree.

    Each of FILES is as for `solve`, or a folder, or has parameters of its own, as in
    golomb:n=6..9. A .mzn model's data files follow it; a folder of them gives an instance for each.
    With many instances, each run has a process of its own, and --workers run at once.
    """
    if list_all + count + one > 1:
        raise click.UsageError("give only one of --all, --count and --one")
    question = options.question(list_all, count) if list_all or count or one else None
    solvers = compare_options.rows(backends, settings)
    (file, own), *others = instances = compare_options.instances(files, kind)
    many, sweeping = bool(others) or any(map(is_folder, files)), keywords["sizes"] is not None
    if measures and not sweeping:
        raise click.UsageError("--measure is for a sweep; add --sizes")
    if many and sweeping:
        raise click.UsageError(f"--sizes varies one model; for several, write as in {file}:n=4..8")
    named = [*settings.values(), *({"backend": x} for x in backends or ())]
    of_a_study = [
        *(many, sweeping, clock, report, keywords["journal"], keywords["memory_limit"]),
        keywords["repeats"] > 1,
        outputs[1:],
        *(Path(each).suffix.lower() in ENDINGS for each in outputs),
        *map(reads_for_itself, named),
    ]
    if not any(of_a_study):
        output = outputs[0] if outputs else None
        _, as_json = ending_of(output, as_json)
        statement = read_in_time(file, parameters | own, kind, as_json, keywords)
        statement.check_question(question)
        with blaming(statement.source), destination(output) as stream:
            with progress() as show:
                outcome = compare_backends(
                    statement.model, solvers, question=question, progress=show, **keywords
                )
            print(_as_json(outcome) if as_json else outcome, file=stream)
        return exit_status(outcome.status, outcome.complete) if outcome.agree else Exit.DISAGREE

    if kind is not None or file == "-":
        raise click.UsageError("each run reads its file again; name a file with its ending")
    if clock == "cpu" and any(map(minizinc_runs.is_named, named)):
        raise click.UsageError("MiniZinc's solvers give no CPU time; use --clock wall or search")
    compare_options.check_outputs(outputs, report)
    with progress() as show:
        study: Study = compare_backends(
            file if sweeping else instances,
            solvers,
            question=question,
            parameters=parameters | own if sweeping else parameters,
            progress=lambda stats: show(compare_options.position(stats)),
            **keywords,
        ).timed(clock or "wall")
    _write(study, measures, outputs, report, as_json)
    return _exit_status(study)


def _write(
    study: Study, measures: list[str], outputs: list[str], report: str | None, as_json: bool
) -> None:
    """The files first, so that a closed pipe cannot lose them."""

    def lines() -> str:
        return "\n".join(_as_json(run.comparison, **study.first_columns(run)) for run in study.runs)

    for path in outputs:
        if Path(path).suffix.lower() in JSON_ENDINGS:
            write_file(path, lines() + "\n")
        else:
            study.save(path, *measures)
    if report is not None:
        with progress("drawing"):
            study.report(report)
    print(lines() if as_json else study.table(*measures))


def _exit_status(study: Study) -> Exit:
    """Among many instances, one with no solution is as well answered as any."""
    comparisons = [run.comparison for run in study.runs]
    if not study.agree:
        return Exit.DISAGREE
    if any(row.status == "error" for each in comparisons for row in each):
        return Exit.BAD_INPUT
    if isinstance(study, Sweep):
        return max(exit_status(each.status, each.complete) for each in comparisons)
    return Exit.SOLVED if study.complete else Exit.CUT_SHORT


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
