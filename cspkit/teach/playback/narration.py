"""A recording as it is told to a reader, in text, on slides and in the player.

It differs from the bare events in speaking of the puzzle: a grid's givens are not nodes, and its
cells are numbered as the model numbers its rows.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from cspkit.backends.textbook import events as csp
from cspkit.model.display import listing
from cspkit.model.expressions import Variable
from cspkit.teach.playback.board_detection import Board, find_board
from cspkit.teach.recorders import algorithm_x as cover
from cspkit.teach.recorders.recording import Recording

# Most events are of these kinds, and repeat an earlier one: all that they say is in these fields.
CONTENTS: dict[type, Callable[[Any], Hashable]] = {
    csp.Revise: attrgetter("__class__", "arc", "removed"),
    csp.Prune: attrgetter("__class__", "arc", "removed", "given"),
    csp.Conflict: attrgetter("__class__", "relation", "values"),
    csp.WipeOut: attrgetter("__class__", "variable"),
    **dict.fromkeys([cover.Hide, cover.Unhide], attrgetter("__class__", "item", "option")),
    **dict.fromkeys([cover.Cover, cover.Uncover], attrgetter("__class__", "item", "options")),
}


class Step(NamedTuple):
    event: csp.Event
    sentence: str
    depth: int | None  # how many nodes stay in force, if the event says
    is_node: bool
    nodes: int  # so far
    checks: int
    content: Hashable = None  # if it has any, steps with the same content are told alike


class Story:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.board: Board | None = None
        self.givens: dict[Variable, Any] = {}
        if not isinstance(recording, cover.CoverRecording):
            domains = _opening_domains(recording)
            self.board = find_board(recording.problem, domains)
            if self.board and self.board["kind"] == "grid":
                self.givens = {x: left[0] for x, left in domains.items() if len(left) == 1}
        self._cell: re.Pattern[str] | None = None
        if self.board and (array := self.board.get("renumbered")):
            self._cell = re.compile(rf"(?<!\w){re.escape(array)}\[(\d+),(\d+)\]")

    def worded(self, thing: object) -> str:
        """Where the model's first row is "row 1", `grid[0,2]` is called `r1c3`."""
        if not self._cell:
            return str(thing)
        return self._cell.sub(lambda at: f"r{int(at[1]) + 1}c{int(at[2]) + 1}", str(thing))

    def steps(self) -> Iterator[Step]:
        nodes_above = [0]  # for each depth of the search, which counts givens too
        givens_set, chosen_item = 0, list[Any]()
        told: dict[Hashable, str] = {}
        recording = self.recording
        for event, (nodes, checks) in zip(recording.events, recording.tallies, strict=True):
            if not chosen_item and (content_of := CONTENTS.get(type(event))):
                if (sentence := told.get(content := content_of(event))) is None:
                    sentence = told[content] = self.worded(event)
                yield Step(event, sentence, None, False, nodes - givens_set, checks, content)
                continue
            sentence, is_node = str(event), isinstance(event, csp.Assign | cover.Try)
            match event:
                case csp.Select(x) if x in self.givens:
                    continue
                case csp.Assign(x, value) if x in self.givens:
                    sentence, is_node = f"{x} = {value} is given", False
                    givens_set += 1
                case csp.Backtrack(x) if x in self.givens and event.kind == "backtrack":
                    sentence = f"{x} is given: {event.way_back}"
                case cover.Choose(item):
                    chosen_item = [item]
                case cover.Cover(item, options) if item in chosen_item:
                    sentence = f"Item {item} is covered; set aside to try: {listing(options)}"
                    chosen_item = []
            depth = None
            if (level := getattr(event, "depth", None)) is not None:
                depth = nodes_above[level]
                if isinstance(event, csp.Assign | cover.Try):
                    nodes_above[level + 1 :] = [depth + is_node]
            yield Step(event, self.worded(sentence), depth, is_node, nodes - givens_set, checks)


def _opening_domains(recording: Recording) -> dict[Variable, list[Any]]:
    """What the assumptions and the constraints on single variables leave."""
    problem = recording.problem
    left = {x: set(x.values) for x in map(problem.variables.__getitem__, range(problem.size))}
    for event in recording.events:
        if not isinstance(event, csp.Narrow) or (event.relation and event.relation.scope[1:]):
            break
        left[event.variable].difference_update(event.removed)
    return {x: [value for value in x.values if value in left[x]] for x in left}
