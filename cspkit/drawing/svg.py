"""A picture as SVG, in which text stays text that can be searched and edited."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from cspkit.drawing.direction import starts_leftward
from cspkit.drawing.shapes import Box, Group, Inset, Point, Shape, Text
from cspkit.drawing.text import printable

FONTS = "Helvetica, Arial, 'Noto Sans', sans-serif"
_STYLE = (
    f'font-family="{FONTS}" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round"'
)


def as_svg(picture: Group) -> str:
    return _group(picture, picture.unit, f'xmlns="http://www.w3.org/2000/svg" {_STYLE}') + "\n"


def as_elements(shapes: Iterable[Shape], unit: float) -> str:
    """Shapes for a script to put in a picture that has this unit."""
    return "".join(_element(shape, unit) for shape in shapes)


def _group(group: Group, scale: float, opening: str) -> str:
    x, y, wide, high = (
        f"{scale * n:g}" for n in (group.left, group.top, group.width, group.height)
    )
    size = f'width="{wide}" height="{high}"'
    named = {"role": "img", "aria-label": group.title} if group.title else {}
    more = "".join(f' {key}="{_safe(value)}"' for key, value in (named | group.attributes).items())
    parts = [f'<svg {opening} {size} viewBox="{x} {y} {wide} {high}"{more}>']
    if group.paper:
        parts.append(f'<rect x="{x}" y="{y}" {size} fill="{_safe(group.paper)}"/>')
    for shape in group.shapes:
        if isinstance(shape, Inset):
            place = f'x="{scale * shape.x:g}" y="{scale * shape.y:g}" overflow="visible"'
            parts.append(_group(shape.group, scale * shape.scale, place))
        else:
            parts.append(_element(shape, scale))
    return "\n".join(parts) + "</svg>"


@lru_cache(maxsize=4096)  # the puzzles on a sheet share most of their shapes
def _element(shape: Shape, scale: float) -> str:
    if isinstance(shape, Text):
        x, y, size, text, colour, align, bold = shape.moved(0, 0, scale)
        more = "" if align == 0.5 else f' text-anchor="{"end" if align else "start"}"'
        more += ' font-weight="bold"' * bold
        if starts_leftward(text) and not text.isalpha():  # SVG's own direction is from the left
            text = f"\u202b{text}\u202c"
        place = f'x="{x:.1f}" y="{y:.1f}" font-size="{size:.1f}"'
        return f'<text {place} fill="{_safe(colour)}"{more}>{_safe(text)}</text>'
    paint, width = f'fill="{_safe(shape.fill or "none")}"', scale * shape.width
    if shape.stroke:
        paint += f' stroke="{_safe(shape.stroke)}" stroke-width="{width:.3g}"'
    if isinstance(shape, Box):
        place = 'x="{:g}" y="{:g}" width="{:g}" height="{:g}"'.format(*shape.moved(0, 0, scale))
        return f'<rect {place} rx="{scale * shape.radius:g}" {paint}/>'
    if shape.dashed:
        paint += f' stroke-dasharray="{2 * width:.3g} {3 * width:.3g}"'
    runs = (" ".join([_point(point, scale) for point in run]) for run in shape.runs if run)
    way = "".join(f"M{run}{'z' * bool(shape.fill)}" for run in runs)
    title = f"<title>{_safe(shape.title)}</title>" if shape.title else ""
    return f'<path d="{way}" {paint}>{title}</path>'


@lru_cache(maxsize=4096)
def _point(point: Point, scale: float) -> str:
    return f"{scale * point[0]:g},{scale * point[1]:g}"


def _safe(text: str) -> str:
    return escape(printable(text))
