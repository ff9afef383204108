"""Finding installed fonts that cover a text, for PDF and PNG."""

import os
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from cspkit.errors import InputError

FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# The first two look like Helvetica, which sets whatever it can.
FAVOURITES = ("liberationsans-regular", "arial", "notosans-regular")
_STYLED = ("bold", "italic", "oblique", "light", "thin", "black", "condensed", "narrow", "mono")


@cache
def installed() -> list[Path]:
    """Plain sans-serif faces first."""

    def rank(path: Path) -> tuple[object, ...]:
        name = path.stem.lower()
        favour = FAVOURITES.index(name) if name in FAVOURITES else len(FAVOURITES)
        styled = any(style in name for style in _STYLED) or "lastresort" in name
        return favour, styled, "notosans" not in name, "sans" not in name, len(name), path

    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in FOLDERS)
    paths = (path for folder in folders for path in folder.rglob("*"))
    return sorted((p for p in paths if p.suffix.lower() in (".ttf", ".otf", ".ttc")), key=rank)


@cache
def coverage(path: Path) -> frozenset[int]:
    """The code points that a font has; none if the file is not a font."""
    import uharfbuzz

    try:
        return frozenset(uharfbuzz.Face(path.read_bytes()).unicodes)  # type: ignore[attr-defined]
    except OSError:
        return frozenset()


def _needed(text: str) -> set[int]:
    needed = {ord(c) for c in text if unicodedata.category(c) not in ("Cf", "Zs")}
    return needed - set(range(0xFE00, 0xFE10))  # variation selectors have no glyphs


@lru_cache(maxsize=4096)
def font_for(text: str) -> Path | None:
    """The one font that covers most of the text, if any is installed."""
    needed = _needed(text)
    whole = next((font for font in installed() if needed <= coverage(font)), None)
    return whole or max(installed(), key=lambda font: len(needed & coverage(font)), default=None)


def fonts_for(text: str, preferred: Path | None) -> list[Path]:
    """Fonts that between them cover the text. The first is the one for its own script."""
    needed = _needed(text)
    chosen: list[Path] = []
    while needed:
        # Letters before punctuation, which many fonts have, and other scripts before Latin.
        code = max(needed, key=lambda code: (chr(code).isalpha(), code))
        candidates = [preferred, *installed()] if preferred else installed()
        font = next((font for font in candidates if code in coverage(font)), None)
        if font is None:
            name = unicodedata.name(chr(code), f"U+{code:04X}")
            raise InputError(
                f"no installed font has {chr(code)!r} ({name}). Install one (on Debian or Ubuntu, "
                "fonts-noto-core, or fonts-noto-cjk for Chinese, Japanese and Korean), give a "
                "crossword or a booklet a font file with --font, or write .html or .svg for a "
                "browser to print"
            )
        chosen.append(font)
        needed = {code for code in needed if code not in coverage(font)}
    return chosen
