"""The player as one HTML file: the sources beside this file, and the runs as JSON."""

import html
import json
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise
from string import Template

from cspkit.teach.playback.node_summaries import Record
from cspkit.teach.playback.step_records import script_of
from cspkit.teach.recorders.recording import Recording

SCRIPTS = (
    "draw run timeline graph boards drawn crossword cover tree chart queue learning pane controls"
)
RISING = ("nodes", "checks", "starts", "results")


def as_page(recordings: Sequence[Recording]) -> str:
    runs = json.dumps([_packed(script_of(each)) for each in recordings], separators=(",", ":"))
    return Template(_source("page.html")).substitute(
        title=html.escape(recordings[0].title or "cspkit trace"),
        style=_source("style.css"),
        runs=runs.replace("<", "\\u003c"),  # so that no name can end the script element
        script="\n".join(_source(f"{name}.js") for name in SCRIPTS.split()),
    )


def _packed(script: Record) -> Record:
    """A long list of rising numbers takes a third of the room as its differences."""
    rises = {name: [b - a for a, b in pairwise([0, *script[name]])] for name in RISING}
    return {name: part for name, part in script.items() if name not in rises} | {"rises": rises}


def _source(name: str) -> str:
    return (files("cspkit.teach.player") / name).read_text(encoding="utf-8")
