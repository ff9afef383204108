"""Printable sheets: each puzzle with its clues, then the answer keys. Lengths are in points.

Western European text is set in Helvetica, which every PDF reader has. Anything else is shaped by
HarfBuzz in an installed font, which is embedded.
"""

import logging
import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path as File

from fpdf import FPDF
from fpdf.bidi import BidiParagraph

from cspkit.errors import InputError
from cspkit.files import FilePath
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.labels import label
from cspkit.puzzles.crossword.printing.columns import Piece, flow
from cspkit.puzzles.crossword.printing.direction import runs_leftward
from cspkit.puzzles.crossword.printing.drawing import INK, THIN, Path, Ring, Shape, draw, wrap
from cspkit.puzzles.crossword.printing.fonts import coverage, fonts_for
from cspkit.puzzles.crossword.printing.text import printable
from cspkit.puzzles.crossword.printing.wording import (
    Section,
    answer_sections,
    clue_sections,
    instructions,
    lists_run_leftward,
    title_of,
)

MARGIN, GAP = 42.0, 16.0
LARGEST_CELL, LARGEST_ARROW_CELL = 34.0, 76.0
COMFORTABLE_CELL = 21.0  # to write a letter in
TYPE_SIZES = (12, 11, 10, 9, 8.5, 8)
SMALLEST_TYPE = 5.0  # for a clue in its cell


def as_pdf(
    sheets: Sequence[PuzzleData],
    answers: bool,
    paper: tuple[float, float],
    font: FilePath | None,
    losses: list[str],
    fill_in: bool | None = None,
) -> bytes:
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on tables that it drops
    document = Document(paper, font)
    document.pdf.set_title(printable(title_of(sheets[0])))
    for is_key in (False, True)[: 1 + answers]:
        for number, sheet in enumerate(sheets, 1):
            title = title_of(sheet) + (f" {number}" if len(sheets) > 1 else "")
            if document.add_sheet(sheet, title, is_key, fill_in) < 11 and not is_key:
                losses.append("the cells are under 4 mm wide; an .svg can be printed larger")
    return bytes(document.pdf.output())


def _runs(line: str) -> list[tuple[str, str | None]]:
    """The parts of a line that run one way, from left to right: rule L2 of Unicode's annex 9.

    fpdf2 finds each character's level, but misplaces a number that is within a leftward phrase.
    """
    characters = [] if line.isascii() else BidiParagraph(line).get_characters()
    starts = [next(same) for _, same in groupby(characters, lambda each: each.embedding_level)]
    if len(starts) < 2:
        return [(line, None)]
    cuts = pairwise([0, *(each.character_index for each in starts[1:]), len(line)])
    runs = [(x.embedding_level, line[a:b]) for x, (a, b) in zip(starts, cuts, strict=True)]
    for level in range(max(runs)[0], 0, -1):
        groups = groupby([(run[0] >= level, run) for run in runs], lambda pair: pair[0])
        runs = [run for deep, same in groups for _, run in list(same)[:: -1 if deep else 1]]
    return [(text, "rtl" if level % 2 else "ltr") for level, text in runs]


class Document:
    def __init__(self, paper: tuple[float, float], font: FilePath | None) -> None:
        self.font = None if font is None else File(font)
        if self.font is not None and not coverage(self.font):
            raise InputError("is not a TrueType or OpenType font", font)
        self.pdf = FPDF(unit="pt", format=paper)
        self.pdf.core_fonts_encoding = "windows-1252"
        self.pdf.set_auto_page_break(False)
        self.pdf.alias_nb_pages(None)  # type: ignore[arg-type]  # or it rewrites "{nb}" in a clue
        self.pdf.c_margin = 0
        self.width, self.bottom = paper[0] - 2 * MARGIN, paper[1] - MARGIN
        self.families: dict[File, str] = {}
        self.measure = cache(self._measure)

    def add_sheet(self, sheet: PuzzleData, title: str, is_key: bool, fill_in: bool | None) -> float:
        """Set a puzzle or its key, on one page if it can be, and give the size of its cells."""
        self.pdf.add_page()
        top = self.heading(sheet, title, "" if is_key else instructions(sheet, fill_in), is_key)
        drawing = draw(sheet, is_key, self.measure, SMALLEST_TYPE * sheet.width / self.width)
        sections = (
            answer_sections(sheet) if is_key else clue_sections(sheet, drawing.listed, fill_in)
        )
        cell, size = self.proportions(sheet, sections, self.bottom - top, is_key)
        self.shapes(drawing.shapes, MARGIN + (self.width - cell * sheet.width) / 2, top, cell)
        top += cell * sheet.height + GAP
        room = self.bottom - top + 0.01
        columns = flow(sections, self.width, size, self.measure, room, self.bottom - MARGIN)
        leftward = lists_run_leftward(sections)
        for page, pieces in enumerate(columns.pages):
            if page:
                self.pdf.add_page()
            self.pieces(pieces, MARGIN if page else top, size, leftward)
        return cell

    def proportions(
        self, sheet: PuzzleData, sections: list[Section], room: float, is_key: bool
    ) -> tuple[float, float]:
        """The sizes of a cell and of the type. Both give a little to keep the sheet to one page."""
        arrow = bool(getattr(sheet, "clue_cells", None))
        largest = LARGEST_ARROW_CELL if arrow else LARGEST_CELL
        whole = min(largest, self.width / sheet.width, room / sheet.height)
        least = whole if arrow else min(whole, 12.0 if is_key else COMFORTABLE_CELL)
        for size in TYPE_SIZES:
            clues = flow(sections, self.width, size, self.measure).height
            cell = min(whole, (room - clues - GAP * bool(clues)) / sheet.height)
            wanted = least * 0.85 if size == TYPE_SIZES[-1] else max(least, min(whole, 2.3 * size))
            if cell >= wanted:
                return cell, size
        return whole, 10

    def heading(self, sheet: PuzzleData, title: str, notes: str, is_key: bool) -> float:
        """Set what goes above the grid, and give the height at which it ends."""
        y = MARGIN - 8
        if not is_key:
            y += 12
            self.blank(label(sheet.labels, "name"), 0, 0.6 * self.width, y)
            self.blank(label(sheet.labels, "date"), 0.66 * self.width, self.width, y)
            y += 12
        credits = " · ".join(filter(None, [sheet.author, sheet.copyright]))
        title += f": {label(sheet.labels, 'answers')}" * is_key
        paragraphs = [(title, 20 if len(title) < 45 else 13), (credits, 9)]
        paragraphs += [(part, 10) for part in notes.splitlines()]
        for text, size in paragraphs:
            for line in wrap(text, self.width / size / (1.1 if size > 11 else 1), self.measure):
                if y > self.bottom - 20:
                    self.pdf.add_page()
                    y = MARGIN
                y += 1.35 * size
                self.pieces([(0, -0.35 * size, line, size > 11)], y, size, runs_leftward(text))
        if y > self.bottom / 2:  # long notes leave the grid a page of its own
            self.pdf.add_page()
            return MARGIN
        return y + 12

    def blank(self, text: str, start: float, end: float, baseline: float) -> None:
        """A label, and a line to write on that takes the rest of its room."""
        text, leftward = " ".join(wrap(text, math.inf, self.measure)), runs_leftward(text)
        size = min(10, 0.7 * (end - start) / max(self.measure(text), 1))
        self.pieces([(start, 0, text, False)], baseline, size, leftward)
        ends = (start + self.measure(text) * size + 6, end)
        line = [(self.width - x if leftward else x, 1.0) for x in ends]
        self.shapes([Path(line, width=0.5)], MARGIN, baseline, 1)

    def pieces(self, pieces: list[Piece], top: float, size: float, leftward: bool) -> None:
        """Text that runs `leftward` is set from the right margin."""
        for x, y, text, bold in pieces:
            x = self.width - x - self.measure(text) * size if leftward else x
            self.text(text, MARGIN + x, top + y, size, bold)

    def shapes(self, shapes: Sequence[Shape], left: float, top: float, scale: float) -> None:
        pdf = self.pdf
        with pdf.local_context(stroke_cap_style="round", stroke_join_style="round"):
            for shape in shapes:
                if isinstance(shape, Path):
                    pdf.set_draw_color(shape.stroke or INK)
                    pdf.set_fill_color(shape.fill or INK)
                    pdf.set_line_width(shape.width * scale)
                    points = [(left + x * scale, top + y * scale) for x, y in shape.points]
                    style = "D" * bool(shape.stroke) + "F" * bool(shape.fill)
                    pdf.polyline(points, polygon=bool(shape.fill), style=style)
                elif isinstance(shape, Ring):
                    pdf.set_line_width(THIN * scale)
                    x, y = shape.centre
                    pdf.circle(left + x * scale, top + y * scale, shape.radius * scale)
        for shape in shapes:
            if not isinstance(shape, Path | Ring):
                x = shape.at[0] - self.measure(shape.text) * shape.size / 2
                self.text(
                    shape.text, left + x * scale, top + shape.at[1] * scale, shape.size * scale
                )

    def text(self, text: str, x: float, baseline: float, size: float, bold: bool = False) -> None:
        if text.strip():
            self.pdf.set_xy(x, baseline - 0.8 * size)  # a cell's baseline is 0.8 of the way down
            for run, direction in _runs(text):
                with self.pdf.local_context():  # or a fallback font stays on for the next run
                    self.choose_font(text, size, bold)
                    if direction:
                        self.pdf.set_text_shaping(True, direction=direction)
                    self.pdf.cell(h=size, text=run)

    def _measure(self, text: str) -> float:
        text = printable(text)
        self.choose_font(text, 10, False)
        return self.pdf.get_string_width(text) / 10

    def choose_font(self, text: str, size: float, bold: bool) -> None:
        western = len(text.encode("windows-1252", "ignore")) == len(text)
        if self.font is not None and set(map(ord, text)) <= coverage(self.font):
            fonts = [self.font]
        else:
            fonts = [] if western else fonts_for(text, self.font) or fonts_for("a", self.font)
        families = [self.family(font) for font in fonts]
        self.pdf.set_text_shaping(bool(fonts))
        self.pdf.set_fallback_fonts(families[1:], exact_match=False)
        self.pdf.set_font(families[0] if fonts else "helvetica", "B" * (bold and not fonts), size)

    def family(self, font: File) -> str:
        if font not in self.families:
            self.families[font] = f"font{len(self.families)}"
            self.pdf.add_font(self.families[font], fname=font)
        return self.families[font]
