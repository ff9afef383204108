"""A move log of the `local` backend as the lines of a trace."""

from collections.abc import Collection, Iterator
from typing import Any

from cspkit.errors import InputError
from cspkit.model.display import counted
from cspkit.teach.stored.writing import FORMAT, Line


def lines_of_log(log: Line, variables: Collection[str]) -> Iterator[Line]:
    """`variables` are the names that are known not to be those of arrays."""
    entries, values = log["events"], dict[str, Any]()
    moved = {name for each in entries for name in each.get("swap", each.get("assign", [])[:1])}
    yield {"event": "start", "format": FORMAT, "version": 1, "settings": "local search"}
    before = found = 0
    for entry in entries:
        conflicts, nodes = entry["conflicts"], entry["iteration"]
        line = {"conflicts": conflicts, "conflicted": [], "nodes": nodes, "checks": 0}
        if "start" in entry:
            values = dict(_flattened(entry["start"], {*moved, *variables}))
            if strays := moved - values.keys():
                raise InputError(f"moves {min(strays)!r:.60}, which has no value at the start")
            yield {"event": "place", "assignment": dict(values), **line}
        elif "beat" not in entry:
            names = entry.get("swap")
            pairs = (
                zip(names, map(values.get, names[::-1]), strict=True)
                if names
                else [entry["assign"]]
            )
            values |= (changes := dict(pairs))
            yield {"event": "move", "changes": changes, "before": before, **line}
        if not (before := conflicts) and "beat" not in entry:
            found += 1
            yield {"event": "solved", "assignment": dict(values), "nodes": nodes, "checks": 0}
    text = f"The log ends here, with {counted(found, 'solution')} found"
    yield {"event": "end", "status": "sat" if found else "unknown", "complete": True, "text": text}


def _flattened(values: Line, variables: Collection[str]) -> Iterator[tuple[str, Any]]:
    def entries(name: str, index: tuple[int, ...], value: Any) -> Iterator[tuple[str, Any]]:
        own = f"{name}[{','.join(map(str, index))}]" if index else name
        if own in variables or not isinstance(value, list):
            yield own, value
        else:
            for place, each in enumerate(value):
                yield from entries(name, (*index, place), each)

    for name, value in values.items():
        yield from entries(name, (), value)
