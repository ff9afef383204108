"""The player as one HTML file: the sources beside this file, and the runs as JSON."""

import html
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from cspkit.teach.playback.step_records import script_of
from cspkit.teach.recorders.recording import Recording

SCRIPTS = "draw run timeline graph boards crossword cover tree chart queue pane controls"


def as_page(recordings: Sequence[Recording]) -> str:
    runs = json.dumps([script_of(each) for each in recordings], separators=(",", ":"))
    return Template(_source("page.html")).substitute(
        title=html.escape(recordings[0].title or "cspkit trace"),
        style=_source("style.css"),
        runs=runs.replace("<", "\\u003c"),  # so that no name can end the script element
        script="\n".join(_source(f"{name}.js") for name in SCRIPTS.split()),
    )


def _source(name: str) -> str:
    return (files("cspkit.teach.player") / name).read_text(encoding="utf-8")
