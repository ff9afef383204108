"""A trace as JSON lines: a heading, an object for each event, and the outcome.

Within a version a kind of line may gain fields. A new kind needs a new version, which only the
files that may hold it are given.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from cspkit.backends.textbook.events import Event
from cspkit.backends.textbook.learning_events import Analyse, Implication
from cspkit.backends.textbook.network import Arc
from cspkit.teach.playback.narration import Story
from cspkit.teach.playback.step_records import numbering
from cspkit.teach.recorders.algorithm_x import CoverRecording, Option
from cspkit.teach.recorders.recording import Recording

FORMAT = "cspkit-trace"
VERSIONS = 1, 2  # the second has the learning search's kinds

Line = dict[str, Any]


def as_json_lines(recording: Recording) -> str:
    heading = {"format": FORMAT, "version": VERSIONS[recording.learns], "title": recording.title}
    lines = [{"event": "start", **heading, "settings": recording.settings, **_setting(recording)}]
    for event, (nodes, checks) in zip(recording.events, recording.tallies, strict=True):
        more = {"nodes": nodes, "checks": checks, "text": recording.told(event)}
        lines.append({"event": event.kind, **_fields(event), **more})
    outcome = {"status": recording.status, "complete": recording.cut is None}
    counts = {"count": recording.stats.solutions, "events": len(recording.events)}
    counts |= {"nodes": recording.stats.nodes, "checks": recording.stats.checks}
    lines.append({"event": "end", **outcome, **counts, "text": recording.ending})
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _setting(recording: Recording) -> Line:
    """As much of the model as the player draws."""
    if isinstance(recording, CoverRecording):
        matrix = recording.matrix
        options = tuple((each.name, tuple(each.items.items())) for each in matrix.options)
        items = {"items": as_json(tuple(matrix.items)), "primary": len(matrix.primary)}
        return {**items, "options": as_json(options)}
    problem, story, domains = recording.problem, Story(recording), numbering()
    variables = map(problem.variables.__getitem__, range(problem.size))
    return {
        "variables": {x.name: domains[x.domain] for x in variables},
        "domains": [as_json(tuple(domain.values)) for domain in domains],
        "constraints": recording.constraints,
        "relations": [[each.name, as_json(each.scope)] for each in story.relations],
        "board": story.board,
    }


def _fields(event: Event | Implication) -> Line:
    """A graph is written once, when its analysis starts."""
    left_out = ["upcoming"] if isinstance(event, Analyse) else ["upcoming", "graph"]
    names = (each.name for each in fields(event) if each.name not in left_out)
    line = {name: as_json(getattr(event, name)) for name in names}
    if relation := getattr(event, "relation", None):
        line["scope"] = as_json(relation.scope)
    return line


def as_json(value: Any) -> Any:
    """Variables, relations and options go by their names, and odd values as they print."""
    if isinstance(value, Arc):
        others = as_json(value.others)
        return {"variable": value.variable.name, "others": others, "relation": value.relation.name}
    if isinstance(value, Option):
        return as_json(value.name)
    if isinstance(value, Implication):
        return _fields(value)
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [as_json(item) for item in value]
    finite = isinstance(value, float) and math.isfinite(value)
    return value if finite or isinstance(value, int | str | None) else str(value)


def frozen(value: Any) -> Any:
    """A value from JSON, with tuples for its lists."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value
