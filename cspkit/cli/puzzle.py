"""`cspkit puzzle`: pencil puzzles of any genre."""

import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from cspkit.cli import options
from cspkit.cli.output import (
    Exit,
    check_output,
    destination,
    effort,
    ending_of,
    exit_status,
    json_line,
    progress,
    say,
)
from cspkit.cli.puzzle_argument import puzzle_named
from cspkit.cli.puzzle_generate import generate
from cspkit.cli.puzzle_hint import hint
from cspkit.cli.puzzle_pages import booklet, play, save_page
from cspkit.drawing.saving import ENDINGS, PAGE_ENDINGS
from cspkit.errors import InputError
from cspkit.files import read_text, source_name
from cspkit.model.display import counted
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.checking import places_in_words
from cspkit.puzzles.pencil.puzzle import Pictured
from cspkit.puzzles.pencil.text_format import LONGEST, layout_in_words

as_text = click.option("--text", "as_text", is_flag=True, help="Print rows of text, not a picture.")


@click.group(commands=[generate, hint, play, booklet])
def puzzle() -> None:
    """Solve, check and draw Slitherlink, Nurikabe, Kakuro and other pencil puzzles.

    A PUZZLE is a GENRE and a FILE, or an address at puzz.link in quotes. GENRE is a name from
    `cspkit puzzle list` or a .py file of your own. A GENRE alone stands for its example.
    """


def _show(pictures: Sequence[Pictured], output: str | None) -> None:
    """A picture's file gets the first."""
    if pictures and Path(output or "").suffix.lower() in ENDINGS:
        pictures[0].save(str(output))
    elif output in (None, "-") and sys.stdout.isatty():
        from rich.console import Console

        for picture in pictures:
            Console().print(picture, "", sep="", soft_wrap=True)
    else:
        _write(["\n\n".join(map(str, pictures))] if pictures else [], output)


def _write(lines: Iterable[str], output: str | None) -> None:
    with destination(output) as stream:
        stream.writelines(f"{line}\n" for line in lines)


@puzzle.command()
@click.argument("words", nargs=-1, required=True, metavar="PUZZLE")
@options.backend
@options.time_limit
@options.seed
@as_text
@options.as_json
@options.output
def solve(
    words: Sequence[str], as_text: bool, as_json: bool, output: str | None, **keywords: Any
) -> Exit:
    """Solve a puzzle, and say whether its solution is unique.

    If there is a second solution, both are shown, with the cells where they differ marked.
    With -o NAME.svg, .pdf or .png, the first is saved as a picture.
    """
    _, as_json = ending_of(output, as_json, () if as_text else ENDINGS)
    check_output(output, *words)
    problem = puzzle_named(words)
    with progress("solving") as report:
        outcome = problem.solve(progress=report, **keywords)
    rows = [each.rows for each in outcome.solutions]
    if as_json:
        fields = {"unique": outcome.unique, "solutions": rows, "differences": outcome.differences}
        line = json_line(
            outcome.status, outcome.complete, outcome.stats, genre=problem.genre.name, **fields
        )
        _write([line], output)
    else:
        if as_text:
            _write(["\n\n".join(map("\n".join, rows))] if rows else [], output)
        else:
            _show(outcome.marked(), output)
        say(f"{_summary(outcome)} ({effort(outcome.stats)})")
    return exit_status(outcome.status, outcome.complete)


def _summary(outcome: pencil.Outcome) -> str:
    if not outcome.complete:
        found = "after one solution; there may be another" if outcome else "with no solution found"
        return f"cut short {found}"
    if len(outcome.solutions) < 2:
        return "the solution is unique" if outcome else "no solution"
    return f"not unique: two solutions differ at {places_in_words(outcome.differences)}"


@puzzle.command()
@click.argument("words", nargs=-1, required=True, metavar="PUZZLE")
@click.argument("attempt")
@options.as_json
@click.option("-o", "--output", metavar="FILE", help="Save the picture, or the JSON, in a file.")
def check(words: Sequence[str], attempt: str, as_json: bool, output: str | None) -> Exit:
    """Say which rules an attempt breaks, and where.

    ATTEMPT is a file like those of `solve --text`, with ? in any cell that is undecided.
    The exit status is 0 for a solution, and 1 for an attempt that is wrong or unfinished.
    """
    _, as_json = ending_of(output, as_json, ENDINGS)
    check_output(output, *words, attempt)
    problem = puzzle_named(words)
    text = read_text(attempt, LONGEST)
    with progress("checking"):
        verdict = problem.check(text, source_name(attempt))
    if as_json:
        faults = [{"rule": fault.rule, "cells": fault.cells} for fault in verdict.faults]
        fields = {"solved": bool(verdict), "finished": verdict.finished, "faults": faults}
        _write([json.dumps({"genre": problem.genre.name, **fields}, ensure_ascii=False)], output)
    else:
        _show([verdict] if verdict.faults or output else [], output)
        _write([f"broken: {fault}" for fault in verdict.faults], None)
        if verdict.faults:
            say(counted(len(verdict.faults), "fault"))
        else:
            _write(["solved" if verdict else "unfinished, and no rule is broken so far"], None)
    return Exit.SOLVED if verdict else Exit.NO_SOLUTION


@puzzle.command()
@click.argument("words", nargs=-1, required=True, metavar="PUZZLE")
@as_text
@click.option("--url", is_flag=True, help="Print its address at puzz.link.")
@options.as_json
@options.output
def draw(words: Sequence[str], as_text: bool, url: bool, as_json: bool, output: str | None) -> Exit:
    """Draw a puzzle unsolved, or write it as text or as an address.

    With -o NAME.svg, .pdf or .png, it is saved as a picture, and with NAME.html as for `play`.
    """
    ending, as_json = ending_of(output, as_json, () if as_text or url else ENDINGS + PAGE_ENDINGS)
    if not as_text:  # which only tidies a file
        check_output(output, *words)
    problem = puzzle_named(words)
    if ending in PAGE_ENDINGS:
        return save_page(problem, str(output))
    if as_json:
        rows = None if problem.grid.stubs else problem.rows
        record = {"genre": problem.genre.name, "problem": rows, "url": problem.url}
        _write([json.dumps(record, ensure_ascii=False)], output)
    elif url and problem.url is None:
        lacked = "this grid" if problem.genre.link else problem.genre.name
        raise InputError(f"puzz.link has no address for {lacked}; --text writes any puzzle")
    elif url or as_text:
        _write([*(problem.rows if as_text else ()), *[str(problem.url)] * url], output)
    else:
        _show([problem], output)
    return Exit.SOLVED


@puzzle.command("list")
@click.argument("genre", required=False)
@options.as_json
def list_genres(genre: str | None, as_json: bool) -> None:
    """List the genres, or give one's rules and say how its puzzles are typed."""
    chosen = [pencil.genre_named(genre)] if genre else list(pencil.all_genres().values())
    for each in chosen:
        if as_json:
            record = {"genre": each.name, "rules": each.words, "has_url": each.link is not None}
            example = pencil.example(each).rows if each.example else None
            click.echo(json.dumps(record | {"example": example}, ensure_ascii=False))
        elif genre is None:
            click.echo(f"{each.name:13} {textwrap.shorten(each.words, 85, placeholder='...')}")
        else:
            parts = [textwrap.fill(text, 80) for text in (each.words, *layout_in_words(each))]
            if each.example:
                parts += ["For example:", "\n".join(pencil.example(each).rows)]
            click.echo("\n\n".join(parts))
