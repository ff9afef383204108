"""Writing a stream of batches in one format."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TextIO

from cspkit.drawing import saving
from cspkit.errors import InputError
from cspkit.files import JSON_ENDINGS, TEXT_ENDINGS, FilePath, ending_among
from cspkit.puzzles.sudoku.batch import Batch, Grids
from cspkit.puzzles.sudoku.formats.text_templates import as_grids, as_json_fields, as_lines

if TYPE_CHECKING:
    from cspkit.puzzles.sudoku.formats.pictures import Figure

FORMATS = ("grid", "line", "json", "svg", "sheet")
ENDINGS = dict.fromkeys(saving.ENDINGS, "svg") | dict.fromkeys(JSON_ENDINGS, "json")
ENDINGS |= dict.fromkeys((".pdf", ".html", ".htm"), "sheet") | {".sdm": "line"}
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

    def __init__(
        self, stream: TextIO, form: str, per_page: int | None = None, path: FilePath | None = None
    ) -> None:
        if form not in FORMATS:
            raise InputError(f"format must be one of {', '.join(FORMATS)}, not {form!r}")
        self.stream, self.form, self.per_page = stream, form, per_page
        self.ending, self.started = ending_among(path, [*ENDINGS, *TEXT_ENDINGS]), False
        self.figures: list[Figure] = []
        self.answers: list[Figure] = []

    def add(self, batch: Batch, givens: Grids | None = None, answers: Grids | None = None) -> None:
        """A picture shows which values are `givens`; a sheet puts any `answers` at the back."""
        if self.form not in ("svg", "sheet"):
            self.write(self.texts(batch))
            return
        if len(self.figures) + len(batch) > MAX_PICTURES:
            raise InputError(f"one file holds at most {MAX_PICTURES:,} pictures")
        from cspkit.puzzles.sudoku.formats.pictures import boards

        named = enumerate(batch.names, len(self.figures) + 1)
        captions = [f"{number}. {name}" if name else str(number) for number, name in named]
        self.figures += zip(captions, boards(batch, givens), strict=True)
        if answers is not None:
            solved = boards(replace(batch, cells=answers), batch.cells, tagged=False)
            self.answers += zip((f"Answer {each}" for each in captions), solved, strict=True)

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
        from cspkit.puzzles.sudoku.formats import pictures

        size = max(board.rows for _, board in self.figures)
        fits = 1 if len(self.figures) == 1 or size > 16 else 2 if size > 10 else 6
        each, sections = self.per_page or fits, (self.figures, self.answers)
        pages = [part[at : at + each] for part in sections for at in range(0, len(part), each)]
        if self.form == "svg":
            scenes = [pictures.gallery([board for _, board in self.figures])]
        elif self.ending == ".pdf":
            scenes = [pictures.as_page(page, each) for page in pages]
        else:
            self.stream.write(pictures.as_html(pages, each))
            return
        if self.ending in saving.ENDINGS:
            self.stream.buffer.write(saving.rendered(self.ending, *scenes))
        else:
            self.stream.write(scenes[0].svg())
