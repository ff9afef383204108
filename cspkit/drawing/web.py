"""A puzzle to solve on screen: one HTML file that needs no network, and runs no other script."""

import base64
import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import Any

from cspkit.drawing.direction import directed
from cspkit.drawing.svg import FONTS
from cspkit.drawing.text import printable


def as_text(text: str) -> str:
    """Users' text, to stand in a page."""
    return escape(directed(printable(text)))


def asset(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text("utf-8")


def framed(page: str, title: str, height: int) -> str:
    """In a frame of its own, a page's styles and keys stay apart from a notebook's."""
    return (
        f'<iframe title="{title}" sandbox="allow-scripts" '
        f'style="width: 100%; height: {height}px; border: 0" srcdoc="{escape(page)}"></iframe>'
    )


def identity(facts: Any) -> str:
    """The name under which browsers keep the progress of the puzzle that has these facts."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def as_page(title: str, style: str, body: str, game: Any, scripts: Iterable[str]) -> str:
    """The scripts follow web.js, which reads `game`. The body has an element called status."""
    data = json.dumps(game, separators=(",", ":")).replace("<", "\\u003c")  # or it might be closed
    script = "\n".join([asset(__package__, "web.js"), *scripts])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1,
  interactive-widget=resizes-content">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{as_text(title)}</title>
<style>
:root {{ font-family: {FONTS} }}
{style}</style>
</head>
{body}
<script type="application/json" id="game">{data}</script>
<script>{script}</script>
</body>
</html>
"""
