"""Writing a stream of batches in one format."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TextIO

from cspkit.errors import InputError
from cspkit.files import TEXT_ENDINGS, FilePath, ending_among
from cspkit.puzzles.sudoku.formats import pictures
from cspkit.puzzles.sudoku.formats.writing import as_grids, as_json_fields, as_lines
from cspkit.puzzles.sudoku.puzzle import Batch, Grids

FORMATS = ("grid", "line", "json", "svg", "sheet")
ENDINGS = {
    ".html": "sheet",
    ".htm": "sheet",
    ".svg": "svg",
    ".json": "json",
    ".jsonl": "json",
    ".sdm": "line",
}
MAX_PICTURES = 10_000


def format_for(path: FilePath | None, asked: str | None) -> str | None:
    """The format asked for, or else the one that a file's name promises. They must agree."""
    ending = ending_among(path, [*ENDINGS, *TEXT_ENDINGS])
    promised = ENDINGS.get(ending)
    if asked in FORMATS and promised not in (None, asked):
        remedy = "change the ending or the format"
        raise InputError(f"{ending} is for the format {promised}, not {asked}; {remedy}", path)
    return asked or promised


class Printer:
    """Text goes out as it comes. Pictures wait for `finish`, which lays them out."""

    def __init__(self, stream: TextIO, form: str, per_page: int | None = None) -> None:
        if form not in FORMATS:
            raise InputError(f"format must be one of {', '.join(FORMATS)}, not {form!r}")
        self.stream, self.form, self.per_page = stream, form, per_page
        self.figures: list[tuple[str, str]] = []
        self.answers: list[tuple[str, str]] = []
        self.side, self.started = 0, False

    def add(self, batch: Batch, givens: Grids | None = None, answers: Grids | None = None) -> None:
        """A picture shows which values are `givens`; a sheet puts any `answers` at the back."""
        if self.form not in ("svg", "sheet"):
            self.write(self.texts(batch))
            return
        if len(self.figures) + len(batch) > MAX_PICTURES:
            raise InputError(f"one file holds at most {MAX_PICTURES:,} pictures")
        self.side = max(self.side, pictures.side_of(batch.rules))
        for row, name in enumerate(batch.names):
            caption = f"{len(self.figures) + 1}. {name}" if name else f"{len(self.figures) + 1}"
            self.figures.append((caption, pictures.picture(batch, row, givens)))
            if answers is not None:
                drawn = pictures.picture(replace(batch, cells=answers), row, batch.cells, False)
                self.answers.append((f"Answer {caption}", drawn))

    def texts(self, batch: Batch) -> list[str]:
        if self.form == "json":
            return [f"{{{fields}}}" for fields in as_json_fields(batch)]
        return as_grids(batch) if self.form == "grid" else as_lines(batch)

    def write(self, texts: Sequence[str]) -> None:
        if texts:
            gap = "\n" if self.form == "grid" else ""
            self.stream.write(gap * self.started + f"\n{gap}".join(texts) + "\n")
            self.stream.flush()
            self.started = True

    def finish(self) -> None:
        if not self.figures:
            return
        if self.form == "svg":
            self.stream.write(pictures.gallery([drawn for _, drawn in self.figures], self.side))
        elif self.form == "sheet":
            cells = self.side // pictures.CELL
            fits = 1 if len(self.figures) == 1 or cells > 16 else 2 if cells > 10 else 6
            self.stream.write(pictures.sheet([self.figures, self.answers], self.per_page or fits))
