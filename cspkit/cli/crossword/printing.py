"""Where a crossword command's puzzles go: the terminal, JSON lines, or the files named with -o."""

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from os.path import realpath
from pathlib import Path
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.output import destination, json_line, progress, say
from cspkit.errors import InputError
from cspkit.files import write_file
from cspkit.model.display import counted
from cspkit.puzzles.crossword.files.json_record import to_record
from cspkit.puzzles.crossword.files.saving import ENDINGS, format_of, save
from cspkit.puzzles.crossword.grid.labels import ENGLISH, checked_labels
from cspkit.puzzles.crossword.printing.text import as_text
from cspkit.puzzles.crossword.puzzle import Puzzle, WordSearch


def _labels(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    # Several may share one option, with commas between.
    pairs = [pair.partition("=") for each in given for pair in re.split(r",(?=\s*\w+\s*=)", each)]
    for name, equals, _ in pairs:
        if not equals:
            raise click.BadParameter(f"write a label and its text, as name=Nom, not {name!r}")
    return checked_labels({name: text for name, _, text in pairs})


_OPTIONS = options.together(
    click.option(
        "-o",
        "--output",
        "outputs",
        multiple=True,
        metavar="FILE",
        help=f"Write a file: .{', .'.join(ENDINGS)}. May be repeated.",
    ),
    options.as_json,
    click.option("--title", help="The puzzle's heading."),
    click.option("--author", help="Shown under the heading."),
    click.option("--notes", help="Instructions for the solver."),
    click.option(
        "--label",
        "labels",
        multiple=True,
        callback=_labels,
        metavar="LABEL=TEXT",
        help=f"Your own word for one of {', '.join(ENGLISH)}, as name=Nom. May be repeated.",
    ),
    click.option(
        "--fill-in/--no-fill-in",
        default=None,
        help="List the words to fit in, in place of clues. [default: for a layout with no clues]",
    ),
    click.option(
        "--answers/--no-answers",
        default=None,
        help="The letters in text and pictures, the key in a PDF, Check and Reveal in a page. "
        "[default: on, but off for pictures]",
    ),
    options.paper,
    options.font,
)


@dataclass
class Printer:
    as_json: bool
    style: dict[str, Any]  # the keywords of `save`
    labels: dict[str, str]
    headings: dict[str, Any]
    also_print: bool = False
    files: dict[str, str] = field(default_factory=dict)  # each name's format
    puzzles: list[Puzzle | WordSearch] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def add_output(self, path: str) -> None:
        """A bad name is refused now, and not after a long search."""
        if path == "-":
            self.also_print = True
        elif not Path(path).parent.is_dir():
            raise InputError("cannot be written: its folder does not exist", path)
        else:
            self.files[path] = self._format(path)

    def _format(self, path: str) -> str:
        try:
            kind = format_of(path)
        except InputError:
            if not self.as_json:
                raise
            return "json"
        return "json" if self.as_json and kind == "txt" else kind

    def add(self, puzzle: Puzzle | WordSearch, status: str, stats: Stats, **fields: Any) -> None:
        """Print a puzzle now, or keep it for the files. `fields` go in its JSON."""
        if self.headings or self.labels:
            puzzle = replace(puzzle, labels={**puzzle.labels, **self.labels}, **self.headings)
        wants_json = "json" in self.files.values()
        if self.as_json or self.files:
            complete = status != "unknown"
            self.lines.append(json_line(status, complete, stats, **to_record(puzzle) | fields))
        if self.also_print or not self.files or (self.as_json and not wants_json):
            gap, shown = "\n" if self.puzzles else "", self.style["answers"] is not False
            text = self.lines[-1] if self.as_json else gap + as_text(puzzle, shown)
            with destination(None) as screen:
                print(text, file=screen, flush=True)
        self.puzzles.append(puzzle)

    def write(self) -> None:
        """One file's failure, as for want of a font, does not cost the others."""
        failures = []
        for path, kind in self.files.items() if self.puzzles else ():
            try:
                with progress(f"writing {path}"):
                    written = self._write(path, kind)
                say(f"wrote {written[0]}" + (f" to {written[-1]}" if len(written) > 1 else ""))
            except InputError as error:
                failures.append(str(error))
        self.files = {}  # so that none is written twice
        if failures:
            raise InputError("\n".join(failures))

    def keep_what_is_made(self) -> None:
        """After Ctrl-C. JSON is quick to write, and a new file takes the place of no other."""
        if self.files and self.puzzles:
            first = Path(next(iter(self.files)))
            names = (first.with_name(f"{first.stem}-interrupted-{n}.json") for n in count(1))
            path = next(name for name in names if not name.exists())
            self._write(str(path), "json")
            say(f"kept {counted(len(self.puzzles), 'puzzle')} in {path}, for `crossword convert`")

    def _write(self, path: str, kind: str) -> list[Path]:
        if kind == "json":
            write_file(path, "".join(line + "\n" for line in self.lines))
            return [Path(path)]
        return save(self.puzzles, path, **self.style)


def printing(command: Callable[..., int]) -> Callable[..., int]:
    """Give a command the options above and a `printer`, and write its files when it returns."""

    @functools.wraps(command)
    def run(**given: Any) -> int:
        style = {name: given.pop(name) for name in ("answers", "paper", "font", "fill_in")}
        texts = {name: given.pop(name) for name in ("title", "author", "notes")}
        headings = {name: text for name, text in texts.items() if text is not None}
        printer = Printer(given.pop("as_json"), style, given.pop("labels"), headings)
        lists = [given["words"]] if "words" in given else given.get("lists", ())
        for path in given.pop("outputs"):
            spare(path, lists)
            printer.add_output(path)
        try:
            status = command(printer=printer, **given)
            printer.write()
        except KeyboardInterrupt:
            if "file" not in given:  # `convert` makes nothing that is not in its file
                printer.keep_what_is_made()
            raise
        return status

    return _OPTIONS(run)


def spare(output: str | None, lists: Iterable[str]) -> None:
    if output and output != "-" and realpath(output) in map(realpath, lists):
        raise InputError("is the word list; name another file to write", output)
