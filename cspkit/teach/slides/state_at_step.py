"""A script's state at one of its steps, for the slides. The player's own is `player/run.js`."""

from typing import Any

from cspkit.teach.playback.node_summaries import Record


class Moment:
    """The state after `at` events of a script. It only moves forward."""

    def __init__(self, script: Record) -> None:
        self.script, self.at = script, 0
        self.event: Record = {}
        self.levels: list[list[Record]] = [[]]  # the events in force at each depth of the path
        self.covered: set[int] = set()
        self.hidden: dict[int, int] = {}  # each hidden option, and the item that hid it
        self.assigned: dict[int, int] = {}
        self.removed: set[tuple[int, int]] = set()
        self.clauses = 0  # learnt so far

    def advance(self, at: int, summary: Record | None = None) -> None:
        for id in self.script["steps"][self.at : at]:
            self.event = event = self.script["records"][id]
            self.clauses = max(self.clauses, event.get("clause", 0))
            if "depth" in event:
                del self.levels[event["depth"] + 1 :]
            if "node" in event:
                self.levels.append([])
            if event["kind"] == "frontier":
                self.levels[0] = [each for each in self.levels[0] if "set" not in each]
            if event.get("set") or event.get("removed") or "node" in event:
                self.levels[-1].append(event)
            if event["kind"] in ("cover", "uncover"):
                self.covered ^= {event["item"]}
            if event["kind"] == "hide":
                self.hidden[event["option"]] = event["item"]
            if event["kind"] == "unhide":
                del self.hidden[event["option"]]
        self.at, self.event = at, summary or self.event
        events = [event for level in self.levels for event in level]
        self.assigned = {x: value for event in events for x, value in event.get("set", ())}
        self.removed = {(e["variable"], value) for e in events for value in e.get("removed", ())}

    @property
    def solved(self) -> bool:
        return self.event.get("outcome") == "solution" or self.event.get("kind") == "recap"

    @property
    def chosen(self) -> list[int]:
        """The options of an exact cover that are in force."""
        if self.solved:
            return list(self.event["options"])
        return [level[0]["option"] for level in self.levels[1:]]

    def labels(self, x: int) -> Any:
        return self.script["domains"][self.script["variables"][x]["domain"]]

    def remaining(self, x: int) -> list[int]:
        if (known := self.assigned.get(x, self.script["givens"].get(x))) is not None:
            return [known]
        return [value for value in range(len(self.labels(x))) if (x, value) not in self.removed]

    def leaving(self, x: int) -> Any:
        if "swept" in self.event:
            return self.event["swept"].get(x, [])
        return self.event.get("removed", []) if self.event.get("variable") == x else []
