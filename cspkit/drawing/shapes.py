"""What every writer draws: paths, boxes and text, in groups. Colours are written as in CSS."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

INK, PAPER = "#1a1a1a", "#ffffff"

Point = tuple[float, float]  # x, then y downwards


class Path(NamedTuple):
    """Runs of straight lines. A run is closed if the path is filled."""

    runs: tuple[tuple[Point, ...], ...]
    stroke: str | None = INK
    width: float = 1
    fill: str | None = None
    dashed: bool = False  # with a dash every five widths
    title: str = ""  # shown when pointed at; a terminal prints it for an unfilled path

    def moved(self, left: float, top: float, scale: float) -> "Path":
        runs = (tuple((left + scale * x, top + scale * y) for x, y in run) for run in self.runs)
        return Path(tuple(runs), self.stroke, scale * self.width, *self[3:])


class Box(NamedTuple):
    """A rectangle whose corners have a `radius`, and so a circle too."""

    x: float
    y: float
    wide: float
    high: float
    fill: str | None
    stroke: str | None = None
    width: float = 1
    radius: float = 0

    def moved(self, left: float, top: float, scale: float) -> "Box":
        place = left + scale * self.x, top + scale * self.y, scale * self.wide, scale * self.high
        return Box(*place, self.fill, self.stroke, scale * self.width, scale * self.radius)


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    size: float
    text: str
    colour: str = INK
    align: float = 0.5  # how much of it lies left of x: 0, 0.5 or 1
    bold: bool = False

    def moved(self, left: float, top: float, scale: float) -> "Text":
        return Text(left + scale * self.x, top + scale * self.y, scale * self.size, *self[3:])


Shape = Path | Box | Text


@dataclass(eq=False, repr=False)
class Group:
    """Shapes in a rectangle, each over those before it."""

    width: float
    height: float
    unit: float = 1  # pixels, or a PDF's points, to a length of 1
    left: float = 0
    top: float = 0
    title: str = ""
    paper: str | None = PAPER
    attributes: dict[str, str] = field(default_factory=dict)  # of its SVG element
    shapes: list["Shape | Inset"] = field(default_factory=list)

    def flattened(self, x: float, y: float, scale: float) -> Iterator[Shape]:
        """Every shape, with the group's corner at x and y."""
        x, y = x - scale * self.left, y - scale * self.top
        for shape in self.shapes:
            if isinstance(shape, Inset):
                group, left, top, own = shape
                yield from group.flattened(x + scale * left, y + scale * top, scale * own)
            else:
                yield shape.moved(x, y, scale)


class Inset(NamedTuple):
    group: Group
    x: float
    y: float
    scale: float
