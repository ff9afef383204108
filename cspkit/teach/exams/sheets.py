"""What a sheet is made of, and the sheet as plain text. Lengths are in points."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cspkit.drawing.shapes import Group
from cspkit.drawing.text import one_line

WIDTH = 480  # of the text, on any paper
SIZE = 10


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    columns: dict[str, float]  # each heading, with its share of the width
    rows: Sequence[Sequence[str]]

    @property
    def widths(self) -> list[float]:
        return [WIDTH * share / sum(self.columns.values()) for share in self.columns.values()]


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
