"""What a sheet is made of, and the sheet as plain text. Lengths are in points."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cspkit.drawing.shapes import Group
from cspkit.drawing.text import estimate, one_line

WIDTH = 480  # of the text, on any paper
TALLEST = 600  # picture
SIZE = 10
GAP = 8  # between blocks, and between columns


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]  # their headings
    rows: Sequence[Sequence[str]]

    @property
    def widths(self) -> list[float]:
        """Each column has room for its longest word, and shares the rest by what it could use."""
        cells = [[own, *(row[at] for row in self.rows)] for at, own in enumerate(self.columns)]
        least = [_room(" ".join(own).split(" ")) for own in cells]
        wanted = [min(_room(own), WIDTH / 2) - need for own, need in zip(cells, least, strict=True)]
        wanted = [max(each, 0) + GAP for each in wanted]
        share = min(max(WIDTH - sum(least), 0) / sum(wanted), 1)
        widths = [need + share * more for need, more in zip(least, wanted, strict=True)]
        widths[-1] += max(WIDTH - sum(widths), 0)
        return [each * WIDTH / sum(widths) for each in widths]


def _room(texts: Iterable[str]) -> float:
    return SIZE * max(map(estimate, texts)) + GAP + 3  # the 3 is for a heading's bold face


def together(text: str) -> str:
    """No line will end inside it, if it is short."""
    return text.replace(" ", "\xa0") if len(text) <= 20 else text


def scale_of(picture: Group) -> float:
    return min(1, WIDTH / picture.width, TALLEST / picture.height)


Block = str | Heading | Bullets | Table | Group  # a paragraph is its text, and a picture a group


@dataclass(frozen=True)
class Section:
    """It starts a page, and each of its pages has the `banner` at the top."""

    banner: str
    blocks: Sequence[Block]


def as_text(sections: Iterable[Section]) -> str:
    """Without the pictures."""
    parts = []
    for section in sections:
        for block in (section.banner, *section.blocks):
            match block:
                case str(text) | Heading(text):
                    parts.append(textwrap.fill(one_line(text), 100))
                case Bullets(items):
                    filled = (textwrap.fill(one_line(x), 98, subsequent_indent="  ") for x in items)
                    parts.append("\n".join(f"- {item}" for item in filled))
                case Table(columns, body):
                    rows = [list(map(one_line, row)) for row in [list(columns), *body]]
                    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
                    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
                    parts.append("\n".join(lines))
    return "\n\n".join(parts).replace("\xa0", " ") + "\n"
