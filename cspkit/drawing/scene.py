"""A picture that is built up shape by shape."""

import math
from collections.abc import Iterable
from typing import Any

from cspkit.drawing.saving import Drawn
from cspkit.drawing.shapes import INK, Box, Group, Inset, Path, Point, Shape, Text


class Scene(Group, Drawn):
    _repr_svg_ = Drawn.svg

    def picture(self) -> Group:
        return self

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def path(self, points: Iterable[Point], colour: str = INK, width: float = 1) -> None:
        self.add(Path((tuple(points),), colour, width))

    def box(
        self, x: float, y: float, wide: float, high: float, *paint: Any, radius: float = 0
    ) -> None:
        """`paint` is as for a `Box`. The outline lies inside, and so clear of its neighbours."""
        box = Box(x, y, wide, high, *paint)
        half, radius = box.width / 2 if box.stroke else 0, radius or box.radius
        inner = x + half, y + half, max(0, wide - 2 * half), max(0, high - 2 * half)
        self.add(Box(*inner, box.fill, box.stroke, box.width, max(0, radius - half)))

    def polygon(self, points: Iterable[Point], colour: str = INK) -> None:
        self.add(Path((tuple(points),), None, fill=colour))

    def text(
        self, x: float, y: float, size: float, text: str, colour: str = INK, align: float = 0.5
    ) -> None:
        """A line of text whose middle is at the height y."""
        self.add(Text(x, y + 0.35 * size, size, text, colour, align))

    def place(
        self, other: Group, x: float, y: float, wide: float, high: float, most: float = math.inf
    ) -> None:
        """Another picture, centred in a rectangle that it fills, up to a scale of `most`."""
        scale = min(wide / (other.width or 1), high / (other.height or 1), most)
        x, y = x + (wide - scale * other.width) / 2, y + (high - scale * other.height) / 2
        self.shapes.append(Inset(other, x, y, scale))
