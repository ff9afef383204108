"""Reading the model file of a command, within the command's time limit."""

from collections.abc import Mapping
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli.output import Exit, json_line, reading, say
from cspkit.errors import LimitReached
from cspkit.formats.statement import Statement
from cspkit.loading import read_statement


def read_in_time(
    file: str,
    parameters: Mapping[str, Any],
    kind: str | None,
    as_json: bool,
    keywords: dict[str, Any],
) -> Statement:
    """The time taken comes off the keywords' `time_limit`. If that runs out, the command ends."""
    limit = keywords["time_limit"]
    try:
        with reading(file):
            statement = read_statement(file, parameters, kind, time_limit=limit)
    except LimitReached as cut:
        if as_json:
            print(json_line("unknown", False, Stats(seconds=limit or 0.0)))
        say(f"cut short: {cut.reason}; give a longer --time-limit")
        raise click.exceptions.Exit(Exit.CUT_SHORT) from None
    keywords["time_limit"] = statement.time_left(limit)
    return statement
