"""Lines as events again, about a model's own variables and values."""

from collections.abc import Callable, Iterable
from dataclasses import MISSING, fields
from functools import cache
from typing import Any

from cspkit.backends.textbook import events, learning_events
from cspkit.backends.textbook.events import Event
from cspkit.backends.textbook.network import Arc, Network, Relation
from cspkit.budget import Budget
from cspkit.errors import InputError
from cspkit.model.domains import Domain
from cspkit.model.expressions import Variable
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Constraint
from cspkit.teach.playback.graph_layout import drawn_relations
from cspkit.teach.recorders import algorithm_x
from cspkit.teach.recorders.recording import Recording
from cspkit.teach.stored.stand_ins import meaningless
from cspkit.teach.stored.writing import Line, as_json, frozen

WHOLE_NUMBERS = "before conflicts depth level number queued replaced size tried waiting"
VARIABLES = "conflict_set conflicted cutset order skipped undone"


def _kinds(*modules: Any) -> dict[str, type[Event]]:
    classes = (
        each for module in modules for each in vars(module).values() if isinstance(each, type)
    )
    abstract = Event, events.Removal, learning_events.Analysis
    own = (each for each in classes if each.__module__ in [module.__name__ for module in modules])
    return {c.__name__.lower(): c for c in own if issubclass(c, Event) and c not in abstract}


def whole_number(value: Any) -> int:
    if type(value) is not int or value < 0:
        raise InputError(f"has {value!r:.40} where a whole number belongs")
    return value


class Decoder:
    """Each field is read by its name. Whatever raises an error here is a fault of the line."""

    kinds: dict[str, type[Event]]

    def __init__(self) -> None:
        self.readers: dict[str, Callable[[Any, Line], Any]] = dict.fromkeys(
            WHOLE_NUMBERS.split(), lambda value, line: whole_number(value)
        )
        self.deepest = 0  # the greatest depth that the next event can have

    def event(self, line: Line) -> Event:
        if line["event"] not in self.kinds:
            raise InputError(f"has an event of the kind {line['event']!r:.40}, which is not known")
        made: Event = self.built(self.kinds[line["event"]], line)
        if (depth := getattr(made, "depth", 0)) > self.deepest:
            raise InputError("is deeper than the lines before it lead; some are missing")
        self.deepest = depth + 1 if made.kind in ("assign", "try") else self.deepest
        return made

    def built(self, kind: Any, line: Line) -> Any:
        wanted = (f.name for f in fields(kind) if f.name in line or f.default is MISSING)
        return kind(**{name: self.readers[name](line[name], line) for name in wanted})


class CoverDecoder(Decoder):
    kinds = _kinds(algorithm_x)

    def __init__(self, recording: algorithm_x.CoverRecording) -> None:
        super().__init__()
        item = _finder("item", {_key(each): each for each in recording.matrix.items})
        option = _finder("option", {_key(each): each for each in recording.matrix.options})
        self.readers |= {
            "item": lambda value, line: item(value),
            "items": lambda values, line: tuple(map(item, values)),
            "option": lambda value, line: option(value),
            "options": lambda values, line: tuple(map(option, values)),
            "colour": lambda value, line: frozen(value),
        }


class SearchDecoder(Decoder):
    def __init__(self, recording: Recording) -> None:
        super().__init__()
        problem = recording.problem
        self.kinds = _kinds(events, *[learning_events] * recording.learns)
        named = {x.name: x for x in map(problem.variables.__getitem__, range(problem.size))}
        self.variable = variable = _finder("variable", named)
        self.table = cache(_values_by_key)
        self.relations = {(r.name, frozenset(r.scope)): r for r in drawn_relations(problem)}
        self.arcs: dict[Any, Arc] = {}
        self.network = Network(freeze(Model()), Budget())
        self.graph: tuple[learning_events.Implication, ...] = ()
        self.readers |= dict.fromkeys(
            VARIABLES.split(), lambda names, _: tuple(map(variable, names))
        )
        self.readers |= dict.fromkeys(["assignment", "changes", "first"], self._assignment)
        self.readers |= dict.fromkeys(["removed", "values"], self._own_values)
        self.readers |= dict.fromkeys(["nogood", "because", "ruled_out"], _whole_numbers)
        self.readers |= {
            "variable": lambda name, line: variable(name),
            "to": lambda name, line: None if name is None else variable(name),
            "value": lambda value, line: self._own_values([value], line)[0],
            "reason": lambda words, line: str(words),
            "cause": lambda words, line: words and str(words),
            "relation": lambda name, line: name and self._relation(name, line["scope"]),
            "arc": self._arc,
            "given": lambda values, line: frozen(values),
            "upcoming": lambda arcs, line: (),
            "clause": lambda parts, _: {
                variable(x): self.values(x, own) for x, own in parts.items()
            },
            "graph": self._graph,
            "scores": self._scores,
        }

    def event(self, line: Line) -> Event:
        return super().event({"upcoming": (), "graph": None, **line})

    def values(self, name: str, values: Iterable[Any]) -> tuple[Any, ...]:
        table = self.table(self.variable(name).domain)
        return tuple(map(_finder(f"value of {name}", table), values))

    def _own_values(self, values: list[Any], line: Line) -> tuple[Any, ...]:
        if line.get("event") == "conflict":
            return tuple(frozen(values))
        return self.values(line.get("arc", line)["variable"], values)

    def _assignment(self, values: Line, line: Line) -> dict[Variable, Any]:
        return {self.variable(x): self.values(x, [value])[0] for x, value in values.items()}

    def _scores(self, scores: list[Any], line: Line) -> tuple[tuple[Any, int], ...]:
        name = next(iter(line["changes"]))
        return tuple((self.values(name, [value])[0], whole_number(n)) for value, n in scores)

    def _relation(self, name: str, names: list[str]) -> Relation:
        scope = list(map(self.variable, names))
        if (key := (name, frozenset(scope))) not in self.relations:
            condition = meaningless(scope)
            whole = Constraint(condition, str(name), "", 0)
            self.relations[key] = Relation(condition, whole, self.network)
        return self.relations[key]

    def _arc(self, arc: Line, line: Line) -> Arc:
        if (key := (arc["relation"], arc["variable"], *arc["others"])) not in self.arcs:
            relation, x = self._relation(key[0], list(key[1:])), self.variable(key[1])
            self.arcs[key] = Arc(relation, [y is x for y in relation.scope].index(True))
            self.arcs[key].others = tuple(map(self.variable, arc["others"]))
        return self.arcs[key]

    def _graph(self, facts: list[Line] | None, line: Line) -> Any:
        if line["event"] == "analyse":
            self.graph = tuple(
                self.built(learning_events.Implication, each) for each in facts or ()
            )
        return self.graph


def _whole_numbers(values: list[Any], line: Line) -> tuple[int, ...]:
    return tuple(map(whole_number, values))


def _key(value: Any) -> Any:
    return frozen(as_json(value))


def _values_by_key(domain: Domain) -> dict[Any, Any]:
    return {_key(value): value for value in domain.values}


def _finder(noun: str, known: dict[Any, Any]) -> Callable[[Any], Any]:
    def find(stored: Any) -> Any:
        if (key := frozen(stored)) not in known:
            raise InputError(f"names {stored!r:.60}, but the model has no such {noun}")
        return known[key]

    return find
