"""A recording as it is told to a reader, in text, on slides and in the player.

It differs from the bare events in speaking of the puzzle: a grid's givens are not nodes, and its
cells are numbered as the model numbers its rows. On a drawn board, only a real choice is a node.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from cspkit.backends.textbook import events as csp
from cspkit.backends.textbook.learning_events import Fire, claim
from cspkit.backends.textbook.network import Relation
from cspkit.model.display import listing
from cspkit.model.expressions import Variable
from cspkit.teach.playback.board_detection import Board, find_board
from cspkit.teach.playback.graph_layout import drawn_relations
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
WRITTEN_OUT = re.compile(r"\b(Connected|Loop|Path|SpanningTree|Regions)\(\[.*")  # and far too long
RULES_PLACE = re.compile(r"\(row (\d+), column (\d+)\)")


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
        self.board: Board | None = recording.board
        self.givens: dict[Variable, Any] = {}
        if not isinstance(recording, cover.CoverRecording):
            domains = _opening_domains(recording)
            self.board = self.board or find_board(recording.problem, domains)
            if self.board and self.board["kind"] == "grid":
                self.givens = {x: left[0] for x, left in domains.items() if len(left) == 1}
        self.is_drawn = bool(self.board and self.board["kind"] == "drawn")
        self.unchosen = 0  # how many of the search's nodes so far are not told as nodes
        self._renamings: list[tuple[re.Pattern[str], Any]] = []
        if self.board and (array := self.board.get("renumbered")):
            cell = re.compile(rf"(?<!\w){re.escape(array)}\[(\d+),(\d+)\]")
            self._renamings.append((cell, lambda at: f"r{int(at[1]) + 1}c{int(at[2]) + 1}"))
        if self.board and (names := self.board.get("names")):
            known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
            self._renamings.append((re.compile(rf"(?<!\w)(?:{known})"), lambda at: names[at[0]]))
        if self.is_drawn:
            self._renamings += [(WRITTEN_OUT, r"\1(…)"), (RULES_PLACE, r"(r\1c\2)")]

    @property
    def relations(self) -> list[Relation]:
        """Those of the constraint graph. Beside a drawn board, the domains alone are shown."""
        return [] if self.is_drawn else drawn_relations(self.recording.problem)

    def worded(self, thing: object) -> str:
        """Where the model's first row is "row 1", `grid[0,2]` is called `r1c3`."""
        words = str(thing)
        for pattern, replacement in self._renamings:
            words = pattern.sub(replacement, words)
        return words

    def steps(self) -> Iterator[Step]:
        nodes_above = [0]  # for each depth of the search, which counts givens too
        is_choice: list[bool] = []  # for each depth: has its variable more than one value?
        chosen_item = list[Any]()
        told: dict[Hashable, str] = {}
        recording, self.unchosen = self.recording, 0
        for event, (nodes, checks) in zip(recording.events, recording.tallies, strict=True):
            if not chosen_item and (content_of := CONTENTS.get(type(event))):
                if (sentence := told.get(content := content_of(event))) is None:
                    sentence = told[content] = self.worded(self._sentence(event))
                yield Step(event, sentence, None, False, nodes - self.unchosen, checks, content)
                continue
            sentence, is_node = self._sentence(event), isinstance(event, csp.Assign | cover.Try)
            if isinstance(event, csp.Select):
                is_choice[event.depth :] = [len(event.values) > 1]
            match event:
                case csp.Select(x, [_]) if x in self.givens or self.is_drawn:
                    continue
                case csp.Assign(_, _, level) if self.is_drawn and not is_choice[level]:
                    nodes_above[level + 1 :] = [nodes_above[level]]
                    self.unchosen += 1
                    continue
                case csp.Backtrack(x, level) if self.is_drawn and event.kind == "backtrack":
                    if not is_choice[level]:
                        continue
                    sentence = f"{x} has no more values to try"
                case csp.Assign(x, value) if x in self.givens:
                    sentence, is_node = f"{x} = {value} is given", False
                    self.unchosen += 1
                case csp.Assign() if recording.learns:
                    sentence += (
                        f", at level {sum(is_choice)}" if is_choice[-1] else ", its only value"
                    )
                case csp.Backtrack(x) if x in self.givens and event.kind == "backtrack":
                    sentence = f"{x} is given: {event.way_back}"
                case cover.Choose(item):
                    chosen_item = [item]
                case cover.Cover(item, options) if item in chosen_item:
                    sentence = f"Item {item} is covered; set aside to try: {listing(options)}"
                    chosen_item = []
            depth = None
            if (above := getattr(event, "depth", None)) is not None:
                depth = nodes_above[above]
                if isinstance(event, csp.Assign | cover.Try):
                    nodes_above[above + 1 :] = [depth + is_node]
            yield Step(event, self.worded(sentence), depth, is_node, nodes - self.unchosen, checks)

    def _sentence(self, event: csp.Event) -> str:
        """On a drawn board, and where facts are learnt from, a removal is told as a fact."""

        def follows(x: Variable, removed: Any, rule: object) -> str:
            return f"{claim(x, set(x.values).difference(removed))}: {rule}"

        match event if self.is_drawn or self.recording.learns else None:
            case csp.Narrow(x, removed, reason, relation):
                return follows(x, removed, relation or reason)
            case csp.Removal(arc, removed) if removed:
                return follows(arc.variable, removed, arc.relation)
            case Fire(x, removed, number):
                return follows(x, removed, f"clause {number} fires")
            case csp.Conflict(relation) if self.is_drawn:
                return f"A dead end, as this is broken: {relation}"
            case csp.Solved() if self.is_drawn:
                return "A solution"
        return self.recording.told(event)


def _opening_domains(recording: Recording) -> dict[Variable, list[Any]]:
    """What the assumptions and the constraints on single variables leave."""
    problem = recording.problem
    left = {x: set(x.values) for x in map(problem.variables.__getitem__, range(problem.size))}
    for event in recording.events:
        if not isinstance(event, csp.Narrow) or (event.relation and event.relation.scope[1:]):
            break
        left[event.variable].difference_update(event.removed)
    return {x: [value for value in x.values if value in left[x]] for x in left}
