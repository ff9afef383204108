"""A recording in the form that the player and the animation draw from.

Variables, values, relations, arcs, items and options become numbers. Each event becomes a record
of what to show; a search repeats itself, so equal records are stored once and `steps` lists them.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import Any

from cspkit.backends.textbook import events as csp
from cspkit.backends.textbook.network import Arc, Relation
from cspkit.model.display import counted
from cspkit.model.expressions import Variable
from cspkit.teach.playback.graph_layout import SWATCHES, lay_out
from cspkit.teach.playback.learning_records import LearningWriter
from cspkit.teach.playback.narration import Step, Story
from cspkit.teach.playback.node_summaries import CHANGES, EVERY_EVENT, NODES, Record, rounds_of
from cspkit.teach.recorders import algorithm_x as cover
from cspkit.teach.recorders.recording import Recording

MOST_LINKS = (16, 24)  # the items and options for which the links can be told apart
MOST_IN_PLACE = (30, 24)  # with more items or options, the matrix shows only what is left
MOST_LIT = 9  # variables that a drawn board points out as having a part in a step
FEW_ARCS = 40  # up to here, revisions that remove nothing are worth watching


def script_of(recording: Recording) -> Record:
    story = Story(recording)
    writer: CoverWriter | SearchWriter
    if isinstance(recording, cover.CoverRecording):
        writer = CoverWriter(recording.matrix)
    else:
        writer = SearchWriter(story)
    numbers: dict[str, int] = {}
    records: list[Record] = []

    def stored(record: Record) -> int:
        if (number := numbers.setdefault(repr(record), len(records))) == len(records):
            records.append(record)
        return number

    steps, counts = [], [(0, 0)]
    repeats: dict[Hashable, int] = {}
    for step in story.steps():
        key = step.content, writer.follow(step.event)
        if step.content is None or (number := repeats.get(key)) is None:
            record = {"kind": step.event.kind, "sentence": step.sentence, "detail": CHANGES}
            if step.depth is not None:
                record["depth"] = step.depth
            number = repeats[key] = stored(record | writer.record(step))
        steps.append(number)
        counts.append((step.nodes, step.checks))
    if (found := _last_solution(recording)) is not None:
        steps.append(stored(writer.recap(found, recording.stats.solutions)))
        counts.append(counts[-1])
    starts, results, summaries = rounds_of(steps, records, stored)
    kinds = {record["kind"] for record in records}
    histories = {"assign": "tree", "try": "tree", "place": "conflicts", "frontier": "frontier"}
    return {
        "title": recording.title,
        "settings": recording.settings,
        "ending": recording.ending,
        "cut": recording.cut,
        "searches": recording.searches,
        "history": next((histories[kind] for kind in histories if kind in kinds), None),
        "records": records,
        "steps": steps,
        "starts": starts,
        "results": results,
        "summaries": summaries,
        "nodes": [nodes for nodes, _ in counts],
        "checks": [checks for _, checks in counts],
        **writer.setting(),
    }


def _last_solution(recording: Recording) -> Any:
    """A search that goes on to its end undoes everything, so a closing step shows this again."""
    found = (each for each in recording.events[::-1] if each.is_solution)
    last = next(found, None)
    return last if recording.exhausted and last and last is not recording.events[-1] else None


def _recap(noun: str, count: int, words: str) -> Record:
    which = f"The only {noun}" if count == 1 else f"The last of {counted(count, noun)}"
    return {
        "kind": "recap",
        "sentence": f"{which}: {words}" if words else which,
        "detail": CHANGES,
        "depth": 0,
    }


def numbering() -> defaultdict[Any, int]:
    """Gives each new key the next number."""
    numbers: defaultdict[Any, int] = defaultdict(lambda: len(numbers))
    return numbers


class SearchWriter:
    def __init__(self, story: Story) -> None:
        self.story, self.problem = story, story.recording.problem
        self.variables = [self.problem.variables[id] for id in range(self.problem.size)]
        self.givens = dict(_pairs(story.givens))  # a grid shows these from the start
        self.relations, self.arcs = numbering(), numbering()
        # The graph has its own copy of each relation, which must get the same number.
        self.number_of = cache(lambda each: self.relations[each.name, tuple(_ids(each.scope))])
        self.current: dict[Variable, Any] = {}  # local search's assignment
        self.searching = any(isinstance(event, csp.Assign) for event in story.recording.events)
        # Each moment's queue is a stretch of `line`, which mostly overlaps the one before.
        self.line: list[int] = []
        self.head = 0
        self.queues: list[Any] = [0]
        self.learning = LearningWriter(story) if story.recording.learns else None

    def follow(self, event: csp.Event) -> Hashable:
        """Keep up with an event, and give what its record depends on besides its content."""
        self.queues.append(self._queue(event))
        return None

    def record(self, step: Step) -> Record:
        record = self._record(step)
        if "relation" in record and (
            self.story.is_drawn or (self.learning and record.get("removed"))
        ):
            record["note"] = ""  # its sentence has named the rule
        is_capped = self.story.is_drawn and "nogood" not in record  # which is worth seeing whole
        for part in ("others", "conflicted") if is_capped else ():
            if len(record.get(part, ())) > MOST_LIT:
                record[part] = []
        return record

    def _record(self, step: Step) -> Record:
        event = step.event
        match event:
            case csp.Narrow(x, removed, _, relation):
                shown = EVERY_EVENT if x.id in self.givens else CHANGES
                record = {"variable": x.id, "removed": _places(x, removed), "detail": shown}
                others = [y.id for y in relation.scope if y is not x] if relation else []
                return {**record, "others": others, **self._about(relation)}
            case csp.Removal(arc, removed):
                record = {"variable": arc.variable.id, "removed": _places(arc.variable, removed)}
                record |= {"others": _ids(arc.others), "detail": CHANGES if removed else 0}
                return {**record, "arc": self.arcs[arc], **self._about(arc.relation)}
            case csp.Enqueue():
                return {"detail": EVERY_EVENT}
            case csp.WipeOut(x):
                return {"variable": x.id, "outcome": "dead end"}
            case csp.Conflict(relation):
                record = {"conflicted": _ids(relation.scope), "outcome": "dead end"}
                return {**record, **(self._about(relation) if relation.scope else {})}
            case csp.Select(x, values):
                return {"variable": x.id, "detail": CHANGES if len(values) > 1 else EVERY_EVENT}
            case csp.Assign(x, value):
                record = {"variable": x.id, "set": _pairs({x: value}), "detail": EVERY_EVENT}
                node = {"node": [self.story.worded(x.name), str(value)], "detail": NODES}
                return record | node if step.is_node else record
            case csp.Backjump(x, _, to, culprits):
                branch = None if to is None else self.story.worded(to.name)
                return {"variable": x.id, "others": _ids(culprits), "to": branch}
            case csp.Backtrack(x):
                return {"variable": x.id, "detail": EVERY_EVENT if x.id in self.givens else CHANGES}
            case csp.Plan(cutset):
                return {"others": _ids(cutset)}
            case csp.Solved(assignment):
                if self.searching:  # it is the result of the last node
                    return {"outcome": "solution"}
                return {"set": _pairs(assignment), "outcome": "solution", "detail": NODES}
            case csp.Frontier(x, _, size, first):
                return {"variable": x.id, "set": _pairs(first), "level": size, "detail": NODES}
            case csp.Place(changes, level, conflicted) | csp.Move(changes, _, level, conflicted):
                before = _pairs({x: self.current[x] for x in changes if x in self.current})
                self.current.update(changes)
                record = {"set": _pairs(changes), "from": before, "level": level, "detail": NODES}
                if isinstance(event, csp.Move) and event.scores:
                    (x,) = changes
                    scores = [[x.domain.position(value), count] for value, count in event.scores]
                    record |= {"variable": x.id, "scores": scores}
                return {**record, "conflicted": _ids(conflicted)}
        assert self.learning, event
        return self.learning.record(event)

    def recap(self, found: csp.Solved, count: int) -> Record:
        self.queues.append(0)
        words = "" if self.story.is_drawn else self.story.worded(found.in_words)
        record = _recap("solution", count, words)
        return {**record, "set": _pairs(found.assignment)}

    def _about(self, relation: Relation | None) -> Record:
        return {} if relation is None else {"relation": self.number_of(relation)}

    def _queue(self, event: csp.Event) -> Any:
        """0 while AC-3 is not at work. A wipe-out leaves the queue as it stood."""
        if isinstance(event, csp.Select | csp.Assign | csp.Backtrack):
            return 0
        if not isinstance(event, csp.Enqueue | csp.Revise):
            return self.queues[-1] and [*self.queues[-1][:3], 0]
        front = [self.arcs[arc] for arc in event.upcoming]
        carried = self.line[self.head + 1 :]
        self.head = self.head + 1 if carried == front[: len(carried)] else len(self.line)
        self.head = min(self.head, len(self.line))
        self.line[self.head :] = front
        return [self.head, len(front), event.waiting, getattr(event, "queued", 0)]

    def setting(self) -> Record:
        """What the events happen to."""
        worded, board = self.story.worded, self.story.board
        graphs = lay_out(self.problem, self.story.relations, self.number_of)
        domains = numbering()
        variables = [{"name": worded(x), "domain": domains[x.domain]} for x in self.variables]
        labels = list(map(worded, _labels(list(self.arcs))))
        queue = {"labels": labels, "line": self.line, "moments": self.queues}
        views = ["Board"] * bool(board) + ["Constraint graph" if graphs[0]["edges"] else "Domains"]
        recording = self.story.recording
        constraints = counted(recording.constraints, "constraint")
        has_queue = self.line and not (self.learning or self.story.is_drawn)
        few_arcs = len(self.arcs) <= FEW_ARCS and not (self.givens or self.learning)
        return {
            "opening": f"{counted(len(variables), 'variable')} and {constraints}",
            "variables": variables,
            "domains": [list(map(str, domain.values)) for domain in domains],
            "relations": [worded(name) for name, _ in self.relations],
            "givens": self.givens,
            "board": board,
            "graphs": graphs,
            "swatches": SWATCHES,
            "views": views,
            "queue": queue if has_queue else None,
            "detail": EVERY_EVENT if few_arcs else CHANGES,
            **(self.learning.setting() if self.learning else {}),
        }


def _labels(arcs: list[Arc]) -> list[str]:
    """Arcs between the same two variables are told apart by their constraints' names."""
    alike = Counter(map(str, arcs))
    labels = []
    for arc in arcs:
        name = arc.relation.constraint.label
        wanted = alike[str(arc)] > 1 and name and len(name) <= 20
        labels.append(f"{arc} ({name})" if wanted else str(arc))
    return labels


def _ids(variables: Iterable[Variable]) -> list[int]:
    return [x.id for x in variables]


def _places(x: Variable, values: Iterable[Any]) -> list[Any]:
    return [x.domain.position(value) for value in values]


def _pairs(assignment: Mapping[Variable, Any]) -> list[list[Any]]:
    return [[x.id, x.domain.position(value)] for x, value in assignment.items()]


class CoverWriter:
    def __init__(self, matrix: cover.Matrix) -> None:
        self.matrix = matrix
        self.number = {item: number for number, item in enumerate(matrix.items)}
        self.branching = False  # is the item being covered the one that was chosen?

    def follow(self, event: csp.Event) -> Hashable:
        if type(event) in (cover.Choose, cover.Try):
            self.branching = type(event) is cover.Choose
        return self.branching

    def record(self, step: Step) -> Record:
        """The options that go with an item are struck, unless they are `offered`, to be tried."""
        event = step.event
        record: Record = {}
        if hasattr(event, "item"):
            record["item"] = self.number[event.item]
        if hasattr(event, "option"):
            record["option"] = event.option.number
        if hasattr(event, "options"):
            record["options"] = [option.number for option in event.options]
        if self.branching:
            record["offered"] = record["item"]
        elif event.kind in ("hide", "cover", "purify"):
            record["striking"] = [record["item"]]
        match event:
            case cover.Try(item, option):
                record |= {"node": [f"item {item}", str(option)], "detail": NODES}
            case cover.Hide():
                record["detail"] = EVERY_EVENT
            case cover.Purify():
                record["kind"] = "cover"
            case cover.Stuck(items):
                record |= {"items": [self.number[item] for item in items], "outcome": "dead end"}
            case cover.Found():
                record["outcome"] = "solution"
        return record

    def recap(self, found: cover.Found, count: int) -> Record:
        options = [option.number for option in found.options]
        return {**_recap("cover", count, found.in_words), "options": options}

    def setting(self) -> Record:
        items, options = self.matrix.items, self.matrix.options
        small = len(items) <= MOST_LINKS[0] and len(options) <= MOST_LINKS[1]
        listed = [
            {
                "name": str(option),
                "uses": [self.number[item] for item in option.items],
                "colours": [None if c is None else str(c) for c in option.items.values()],
            }
            for option in options
        ]
        primary = len(self.matrix.primary)
        return {
            "opening": f"{counted(len(items), 'item')} and {counted(len(options), 'option')}",
            "variables": [],
            "cover": {"items": list(map(str, items)), "primary": primary, "options": listed},
            "inPlace": len(items) <= MOST_IN_PLACE[0] and len(options) <= MOST_IN_PLACE[1],
            "views": ["Matrix", "Links"] if small else ["Matrix"],
            "queue": None,
            "detail": EVERY_EVENT if small else CHANGES,
        }
