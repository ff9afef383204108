"""`cspkit explain`."""

from dataclasses import replace
from typing import Any

import click

from cspkit.analysis.explaining.explain import explain as explain_model
from cspkit.analysis.explaining.report import Explanation
from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.model_file import read_in_time
from cspkit.cli.output import (
    Exit,
    destination,
    ending_of,
    exit_status,
    json_line,
    progress,
)
from cspkit.drawing.saving import ENDINGS, rendered
from cspkit.formats.python import blaming
from cspkit.formats.statement import Statement
from cspkit.model.display import counted
from cspkit.model.problem import Constraint


@click.command()
@options.model_file
@click.option(
    "--assume",
    "--why-not",
    "assume",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.named_values,
    help="Ask why the variable cannot have this value.",
)
@click.option(
    "--forbid",
    "--why",
    "forbid",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.exclusions,
    help="Ask why the variable must have this value.",
)
@click.option(
    "--structure",
    is_flag=True,
    help="Describe the constraint graph instead; with -o NAME.svg, draw it.",
)
@options.search
@options.as_json
@options.output
def explain(
    file: str,
    parameters: dict[str, Any],
    kind: str | None,
    structure: bool,
    as_json: bool,
    output: str | None,
    **keywords: Any,
) -> Exit:
    """Say why a model has no solution: a minimal conflict, and the fewest constraints to drop."""
    ending, as_json = ending_of(output, as_json, ENDINGS if structure else ())
    if structure and (keywords["assume"] or keywords["forbid"]):
        raise click.UsageError("--structure describes the model alone; leave out the values")
    statement = read_in_time(file, parameters, kind, as_json, keywords)
    with blaming(statement.source), destination(output) as stream:
        if structure:
            with progress("working out the structure"):
                answer = _structure(statement, as_json, ending)
            if isinstance(answer, bytes):
                stream.buffer.write(answer)
            else:
                print(answer, file=stream)
            return Exit.SOLVED
        with progress("explaining") as report:
            found = explain_model(
                statement.model,
                progress=lambda stats: report(f"explaining: {counted(stats.nodes, 'node')}"),
                **keywords,
            )
            # Only the user's own limit makes an unproved `drop` an unfinished answer.
            cut = keywords["time_limit"] is not None and found.constraints and not found.fewest
            complete = found.complete and not cut
            text = _as_json(found, complete, statement) if as_json else repr(found)
        print(text, file=stream)
    return exit_status(found.status, complete)


def _structure(statement: Statement, as_json: bool, ending: str) -> str | bytes:
    from cspkit.analysis.structure import structure

    found = structure(statement.model)
    if not as_json:
        return rendered(ending, found.picture()) if ending in ENDINGS else repr(found)
    return json_line(
        "unknown",  # nothing was solved
        True,
        Stats(),
        components=found.components,
        edges=list(found.graph.edges),
        is_forest=found.is_forest,
        treewidth=found.treewidth,
    )


def _as_json(found: Explanation, complete: bool, statement: Statement) -> str:
    return json_line(
        found.status,
        complete,
        found.stats,
        constraints=list(map(_record, found.constraints)),
        minimal=found.minimal,
        assumed=[each.name for each in found.assumed],
        empty=None if found.empty is None else found.empty.name,
        drop=None if found.drop is None else list(map(_record, found.drop)),
        fewest=found.fewest,
        solutions=[] if found.solution is None else [statement.values(found.solution)],
    )


def _record(constraint: Constraint) -> dict[str, Any]:
    return {
        "name": constraint.name,
        "condition": replace(constraint, label=None).name,
        "file": constraint.file,
        "line": constraint.line,
        "source": constraint.source,
    }
