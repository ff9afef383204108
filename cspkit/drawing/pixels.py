"""A picture as a PNG, and several as a GIF."""

import io
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import Layout

from cspkit.drawing.fonts import font_for
from cspkit.drawing.shapes import PAPER, Box, Group, Path, Text
from cspkit.drawing.text import one_line
from cspkit.errors import InputError
from cspkit.files import FilePath

FINE = 2  # Pillow's shapes have hard edges, so draw larger and then shrink
MAX_PIXELS = 40_000_000


def as_png(picture: Group) -> bytes:
    """At twice the picture's size, which is sharp on a slide and on paper, if the limit allows."""
    area = max(1, picture.width * picture.height * picture.unit**2)
    if (zoom := min(2, math.sqrt(MAX_PIXELS / area))) < 0.5:
        raise InputError(f"this needs a PNG of over {MAX_PIXELS:,} pixels; write .pdf or .svg")
    fine = FINE if area < 250_000 else 1  # a large one is shrunk by whatever shows it
    _image(picture, zoom * fine).reduce(fine).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def as_gif(pictures: Iterable[Group], seconds: Sequence[float]) -> bytes:
    """Median cut keeps the flat colours exact, so that they do not flicker between frames."""
    images = (_image(picture, FINE).reduce(FINE) for picture in pictures)
    frames = (x.quantize(128, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE) for x in images)
    file, durations = io.BytesIO(), [round(1000 * each) for each in seconds]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _image(picture: Group, zoom: float) -> Image.Image:
    scale = zoom * picture.unit
    size = max(1, round(scale * picture.width)), max(1, round(scale * picture.height))
    pen = ImageDraw.Draw(image := Image.new("RGB", size, PAPER))
    for shape in picture.flattened(0, 0, scale):
        if isinstance(shape, Text):
            text, anchor = one_line(shape.text), "lmr"[int(2 * shape.align)] + "s"
            font = _font(font_for(text), _whole(shape.size), len(text) == 1 and text.isascii())
            weight = round(shape.bold * shape.size / 45)
            pen.text(shape[:2], text, shape.colour, font, anchor, stroke_width=weight)
        elif isinstance(shape, Box):
            x, y, wide, high, fill, stroke, width, radius = shape
            out = width / 2 if stroke else 0  # Pillow draws an outline inside its box
            corners = x - out, y - out, x + wide + out, y + high + out
            pen.rounded_rectangle(corners, radius and radius + out, fill, stroke, _whole(width))
        else:
            _path(pen, shape)
    return image


def _path(pen: ImageDraw.ImageDraw, path: Path) -> None:
    for run in filter(None, path.runs):
        if path.fill:
            pen.polygon(run, path.fill)
        for a, b in pairwise(run + run[:1] * bool(path.fill)) if path.stroke else ():
            dashes = max(1, round(math.dist(a, b) / (5 * path.width))) if path.dashed else 1
            for dash in range(dashes):
                shares = dash / dashes, (dash + 1 - 0.6 * path.dashed) / dashes
                ends = [(a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])) for t in shares]
                pen.line(ends, path.stroke, _whole(path.width))
                reach = (path.width - 1) / 2
                for x, y in ends if reach > 1 else ():
                    pen.ellipse((x - reach, y - reach, x + reach, y + reach), path.stroke)


def _whole(width: float) -> int:
    return max(1, round(width))


@lru_cache(maxsize=64)
def _font(file: FilePath | None, size: int, plain: bool) -> Any:
    """A `plain` text needs no shaping, and is set faster without."""
    try:
        return ImageFont.truetype(file or "", size, layout_engine=Layout.BASIC if plain else None)
    except OSError:  # there is no font, or one of bitmaps that cannot be scaled
        return ImageFont.load_default(size)
