"""Pictures as the pages of a PDF, in vectors. Lengths are in points.

Western European text is set in Helvetica, which every PDF reader has. Anything else is shaped by
HarfBuzz in an installed font, which is embedded.
"""

import logging
from collections.abc import Iterable
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from fpdf import FPDF
from fpdf.bidi import BidiParagraph
from PIL.ImageColor import getrgb

from cspkit.drawing.fonts import coverage, fonts_for
from cspkit.drawing.shapes import INK, Box, Group, Shape, Text
from cspkit.drawing.text import one_line
from cspkit.errors import InputError
from cspkit.files import FilePath


def as_pdf(pages: Iterable[Group]) -> bytes:
    return Document().written(pages)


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
    """It can `measure` text before the pages are made. A `font` is used wherever it can be."""

    def __init__(self, font: FilePath | None = None) -> None:
        logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on tables that it drops
        self.font = None if font is None else Path(font)
        if self.font is not None and not coverage(self.font):
            raise InputError("is not a TrueType or OpenType font", font)
        self.pdf = FPDF(unit="pt")
        self.pdf.core_fonts_encoding = "windows-1252"
        self.pdf.set_auto_page_break(False)
        self.pdf.alias_nb_pages(None)  # type: ignore[arg-type]  # or it rewrites "{nb}" in a text
        self.pdf.c_margin = 0
        self.families: dict[Path, str] = {}
        self.measure = cache(self._measure)

    def written(self, pages: Iterable[Group]) -> bytes:
        for page in pages:
            self.pdf.add_page(format=(page.width * page.unit, page.height * page.unit))
            if page.title and self.pdf.page == 1:
                self.pdf.set_title(one_line(page.title))
            with self.pdf.local_context(stroke_cap_style="round", stroke_join_style="round"):
                for shape in page.flattened(0, 0, page.unit):
                    self._draw(shape)
        return bytes(self.pdf.output())

    def _draw(self, shape: Shape) -> None:
        pdf = self.pdf
        if isinstance(shape, Text):
            return self._write(shape)
        if shape.fill:
            pdf.set_fill_color(*getrgb(shape.fill)[:3])
        if shape.stroke:
            pdf.set_draw_color(*getrgb(shape.stroke)[:3])
            pdf.set_line_width(shape.width)
            dash = 0 if isinstance(shape, Box) else shape.width * shape.dashed
            pdf.set_dash_pattern(2 * dash, 3 * dash)
        if not (style := "D" * bool(shape.stroke) + "F" * bool(shape.fill)):
            return  # it is for a terminal alone, and fpdf2 would draw it in the last colour
        if not isinstance(shape, Box):
            for run in filter(None, shape.runs):
                pdf.polyline(list(run), polygon=bool(shape.fill), style=style)
        elif shape.wide == shape.high == 2 * shape.radius:
            pdf.ellipse(*shape[:4], style)
        else:
            pdf.rect(*shape[:4], style, shape.radius > 0, 0.999 * shape.radius)

    def _write(self, shape: Text) -> None:
        if not (text := one_line(shape.text)).strip():
            return
        pdf, size, bold = self.pdf, shape.size, shape.bold
        x = shape.x - shape.align * size * self.measure(text, bold)
        colour = "black" if shape.colour == INK else shape.colour  # a printer makes grey of dots
        pdf.set_text_color(*getrgb(colour)[:3])
        if not self._choose_font(text, size, bold):
            return pdf.text(x, shape.y, text)  # which is quicker than a cell, but does no shaping
        pdf.set_xy(x, shape.y - 0.8 * size)  # a cell's baseline is 0.8 of the way down
        for run, direction in _runs(text):
            with pdf.local_context():  # or a fallback font stays on for the next run
                self._choose_font(text, size, bold)
                if direction:
                    pdf.set_text_shaping(True, direction=direction)
                pdf.cell(h=size, text=run)

    def _measure(self, text: str, bold: bool = False) -> float:
        self._choose_font(text := one_line(text), 10, bold)
        return self.pdf.get_string_width(text) / 10

    def _choose_font(self, text: str, size: float, bold: bool) -> bool:
        """Is it an embedded one?"""
        western = len(text.encode("windows-1252", "ignore")) == len(text)
        if self.font is not None and set(map(ord, text)) <= coverage(self.font):
            fonts = [self.font]
        else:
            fonts = [] if western else fonts_for(text, self.font) or fonts_for("a", self.font)
        families = [self._family(font) for font in fonts]
        self.pdf.set_text_shaping(bool(fonts))
        self.pdf.set_fallback_fonts(families[1:], exact_match=False)
        self.pdf.set_font(families[0] if fonts else "helvetica", "B" * (bold and not fonts), size)
        return bool(fonts)

    def _family(self, font: Path) -> str:
        if font not in self.families:
            self.families[font] = f"font{len(self.families)}"
            self.pdf.add_font(self.families[font], fname=font)
        return self.families[font]
