"""A sheet as a PDF. Each block is cut into strips, and the strips are stacked on pages."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from cspkit.drawing.pdf import Document
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import Group, Inset, Text
from cspkit.drawing.text import wrap
from cspkit.teach.exams.sheets import (
    GAP,
    SIZE,
    WIDTH,
    Block,
    Bullets,
    Heading,
    Section,
    Table,
    scale_of,
)

MARGIN = 64  # above and below
LEADING = 1.3


def as_pdf(sections: Iterable[Section], paper: tuple[float, float]) -> bytes:
    document = Document()
    return document.written([page for each in sections for page in _pages(document, each, paper)])


def _pages(document: Document, section: Section, paper: tuple[float, float]) -> list[Scene]:
    left, bottom = (paper[0] - WIDTH) / 2, paper[1] - MARGIN
    pages: list[Scene] = []
    y = bottom

    def put(strip: Group) -> None:
        nonlocal y
        pages[-1].shapes.append(Inset(strip, left, y, 1))
        y += strip.height

    for block in section.blocks:
        strips = list(_strips(document, block))
        header = [strips.pop(0)] if isinstance(block, Table) else []
        for number, strip in enumerate(strips):
            turning = y + strip.height + sum(each.height for each in header) > bottom
            if turning:
                pages.append(Scene(*paper, title=section.banner))
                y = MARGIN - 2 * SIZE
                put(_row(document, [section.banner], [WIDTH]))
                y += GAP
            for each in [*header * (turning or not number), strip]:
                put(each)
        y += GAP
    return pages


def _strips(document: Document, block: Block) -> Iterator[Group]:
    row = partial(_row, document)
    match block:
        case str():
            yield row([block], [WIDTH])
        case Heading(text):
            yield row([text], [WIDTH], size=14, bold=True)
        case Bullets(items):
            yield from (row(["•", item], [14, WIDTH - 14]) for item in items)
        case Table(columns, rows):
            widths = block.widths
            for number, cells in enumerate([columns, *rows]):
                strip = row(cells, widths, bold=not number)
                rule = [(0, strip.height), (WIDTH, strip.height)]
                strip.path(rule, "#cccccc" if number else "#000000", 0.5)
                yield strip
        case Group():
            strip = Scene(WIDTH, block.height * scale_of(block))
            strip.place(block, 0, 0, strip.width, strip.height)
            yield strip


def _row(
    document: Document,
    cells: Sequence[str],
    widths: Sequence[float],
    size: float = SIZE,
    bold: bool = False,
) -> Scene:
    measure = partial(document.measure, bold=bold)
    strip, x = Scene(WIDTH, 0), 0.0
    for cell, width in zip(cells, widths, strict=True):
        for number, line in enumerate(wrap(cell, (width - GAP) / size, measure), 1):
            strip.add(Text(x, size * (LEADING * number - 0.2), size, line, align=0, bold=bold))
            strip.height = max(strip.height, size * LEADING * number + 2)
        x += width
    return strip
