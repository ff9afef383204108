"""A trace as lines: of text for people, and of JSON for programs."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from cspkit.backends.textbook.events import Assign
from cspkit.backends.textbook.network import Arc
from cspkit.model.display import counted
from cspkit.teach.playback.narration import Story
from cspkit.teach.recorders.algorithm_x import Option
from cspkit.teach.recorders.recording import Recording

VERSION = 1  # of the JSON lines; it stands while each kind keeps its fields and their meanings
DEEPEST_INDENT = 30


def as_text(recording: Recording) -> str:
    lines = [": ".join(filter(None, [recording.title, recording.settings]))]
    story, depth = Story(recording), 0
    for step in story.steps():
        depth = depth if step.depth is None else step.depth
        lines.append("  " * min(depth, DEEPEST_INDENT) + step.sentence)
        depth += step.is_node
    givens = sum(isinstance(e, Assign) and e.variable in story.givens for e in recording.events)
    work = [counted(recording.stats.nodes - givens, "node")]
    work += [f"{counted(givens, 'given')} set"] * bool(givens)
    work += [counted(recording.stats.checks, "check")] * bool(recording.stats.checks)
    return "\n".join([*lines, f"{recording.ending} ({', '.join(work)})", ""])


def as_json_lines(recording: Recording) -> str:
    heading = {"format": "cspkit-trace", "version": VERSION, "title": recording.title}
    records: list[dict[str, Any]] = [{"event": "start", **heading, "settings": recording.settings}]
    for event, (nodes, checks) in zip(recording.events, recording.tallies, strict=True):
        names = (each.name for each in fields(event) if each.name != "upcoming")
        own = {name: _as_json(getattr(event, name)) for name in names}
        counters = {"nodes": nodes, "checks": checks}
        records.append({"event": event.kind, **own, **counters, "text": str(event)})
    outcome = {"status": recording.status, "complete": recording.cut is None}
    count = recording.stats.solutions
    records.append({"event": "end", **outcome, "count": count, "text": recording.ending})
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _as_json(value: Any) -> Any:
    """Variables, relations and options go by their names, and odd values as they print."""
    if isinstance(value, Arc):
        others = _as_json(value.others)
        return {"variable": value.variable.name, "others": others, "relation": value.relation.name}
    if isinstance(value, Option):
        return _as_json(value.name)
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_as_json(item) for item in value]
    finite = isinstance(value, float) and math.isfinite(value)
    return value if finite or isinstance(value, int | str | None) else str(value)
