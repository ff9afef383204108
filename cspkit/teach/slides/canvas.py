"""Drawing one frame of an animation with Pillow, in the player's colours."""

from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

INK, SOFT, FAINT, WASH = "#17202c", "#566273", "#b4bcc8", "#e7ebf0"
CHOSEN, BAD, GOOD, FOCUS = "#0b57b0", "#bb3e03", "#00704f", "#8a5a00"
GONE = "#7b8696"  # a value that was ruled out: quiet, but legible on a projector
CHOSEN_WASH, BAD_WASH, FOCUS_WASH = "#e1edfb", "#fde7da", "#ffeeb0"
GOOD_WASH = "#d9f3e8"

ARROWS = str.maketrans({"→": "->", "⇒": "=>"})  # not every font has them

FINE = 2  # Pillow's shapes have hard edges, so draw larger and then shrink


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGB", (FINE * width, FINE * height), "white")
        self._pen = ImageDraw.Draw(self.image)
        self._scale, self._origin = float(FINE), (0.0, 0.0)
        self.area = (0, 0, width, height)

    def fit(self, width: float, height: float, margin: float = 0) -> None:
        """From here on, coordinates are those of a drawing of this size, centred in `area`."""
        left, top, wide, high = self.area
        scale = min(wide / max(width + 2 * margin, 1), high / max(height + 2 * margin, 1), 1.6)
        x, y = left + (wide - scale * width) / 2, top + (high - scale * height) / 2
        self._scale, self._origin = FINE * scale, (FINE * x, FINE * y)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self._origin[0] + self._scale * x, self._origin[1] + self._scale * y

    def _thick(self, weight: float) -> int:
        return max(1, round(weight * self._scale))

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None,
        outline: str | None = None,
        weight: float = 1,
        radius: float = 0,
    ) -> None:
        corners = (*self._at(x, y), *self._at(x + width, y + height))
        self._pen.rounded_rectangle(
            corners, radius * self._scale, fill, outline, self._thick(weight)
        )

    def line(self, points: list[tuple[float, float]], colour: str, weight: float = 2) -> None:
        self._pen.line([self._at(*point) for point in points], colour, self._thick(weight))

    def polygon(self, points: list[tuple[float, float]], colour: str) -> None:
        self._pen.polygon([self._at(*point) for point in points], colour)

    def text(
        self, x: float, y: float, size: float, words: str, colour: str = INK, anchor: str = "mm"
    ) -> None:
        words = " ".join(words.translate(ARROWS).split())[:200]
        self._pen.text(self._at(x, y), words, colour, _font(self._thick(size)), anchor)

    def struck(self, x: float, y: float, size: float, words: str, colour: str) -> None:
        self.text(x, y, size, words, colour)
        reach = size * 0.32 * (len(words) + 0.5)
        self.line([(x - reach, y + size / 3), (x + reach, y - size / 3)], colour, size / 9)


@cache
def _font(size: int) -> Any:
    """A system font, for its wider alphabet, or else the one that comes with Pillow."""
    for name in ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf"):
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
