"""A model to stand in for the one that was traced, which a file does not hold.

It has the variables, and constraints with the right names and scopes but no meaning. The heading
lists them. Where it does not, as in the first files, they are gathered from the events.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from cspkit.model.constraints.base import Predicate
from cspkit.model.exact_cover import ExactCover
from cspkit.model.expressions import Variable
from cspkit.model.model import Model
from cspkit.teach.stored.writing import Line, frozen

UNNAMED = "…"  # stands for the values of a variable that the events may not name


def meaningless(scope: Sequence[Variable]) -> Predicate:
    return Predicate(lambda *values: True, *scope)


def search_model(heading: Line) -> Model:
    model, domains = Model(), frozen(heading["domains"])
    for name, number in heading["variables"].items():
        model.var(name, domains[number])
    for name, scope in heading["relations"]:
        model.add(meaningless([model[each] for each in scope]), name=str(name))
    return model


def cover_model(heading: Line) -> ExactCover:
    items, options = frozen(heading["items"]), frozen(heading["options"])
    primary, secondary = items[: heading["primary"]], items[heading["primary"] :]
    with warnings.catch_warnings(action="ignore"):  # it may be only a part of the matrix
        claims = {name: dict(own) for name, own in options}
        return ExactCover(claims, primary=primary, secondary=secondary)


class SearchSurvey:
    """What the events of a search tell of its model."""

    def __init__(self) -> None:
        self.values: defaultdict[str, dict[Any, None]] = defaultdict(dict)
        self.whole: set[str] = set()  # variables all of whose values have been named
        self.declared: list[str] = []
        self.relations: dict[tuple[str, frozenset[str]], list[str]] = {}

    def take(self, line: Line) -> None:
        for name, values in self._mentions(line):
            self.values[name].update(dict.fromkeys(frozen(values)))
        if line["event"] in ("select", "wipeout"):
            self.whole.add(line["variable"])
        self.declared = list(line.get("assignment", self.declared))
        if arc := line.get("arc"):
            self._relation(arc["relation"], [arc["variable"], *arc["others"]])
        elif line.get("relation"):
            self._relation(line["relation"], line.setdefault("scope", self._scope(line)))

    def _mentions(self, line: Line) -> Iterator[tuple[str, list[Any]]]:
        if arc := line.get("arc"):
            yield arc["variable"], line["removed"]
            yield from ((name, []) for name in arc["others"])
        elif "variable" in line:
            own = [line["value"]] if "value" in line else line.get("values", [])
            yield line["variable"], own + line.get("removed", [])
        for field in "assignment", "first", "changes":
            for name, value in line.get(field, {}).items():
                yield name, [value, *(each for each, _ in line.get("scores", ()))]
        yield from ((name, []) for field in ("cutset", "order") for name in line.get(field, ()))

    def _scope(self, line: Line) -> list[str]:
        """A conflict's variables are named only in its sentence: "A = 1 and B = 1 break ..."."""
        if "variable" in line:
            return [line["variable"]]
        names = "|".join(map(re.escape, self.values))
        return list(dict.fromkeys(re.findall(f"(?:^|, | and )({names}) = ", line["text"])))

    def _relation(self, name: str, scope: list[str]) -> None:
        if len(scope) > 1:
            self.relations.setdefault((name, frozenset(scope)), scope)

    def heading(self) -> Line:
        names = list(dict.fromkeys([*self.declared, *self.values]))
        fullest = sorted(self.values.values(), key=len, reverse=True)
        order = _in_order([value for own in fullest for value in own])
        domains = [
            sorted(self.values[name], key=order.__getitem__) + [UNNAMED] * (name not in self.whole)
            for name in names
        ]
        relations = [[name, scope] for (name, _), scope in self.relations.items()]
        variables = {name: number for number, name in enumerate(names)}
        return {"variables": variables, "domains": domains, "relations": relations}


class CoverSurvey:
    """What the events of Algorithm X tell of its matrix. An item never chosen may be secondary."""

    def __init__(self) -> None:
        self.options: defaultdict[Any, dict[Any, Any]] = defaultdict(dict)
        self.primary: dict[Any, None] = {}
        self.tried: list[Any] = []  # the option whose items are being covered, if there is one

    def take(self, line: Line) -> None:
        kind, item = line["event"], frozen(line.get("item"))
        if kind == "choose":
            self.primary[item], self.tried = None, []
        elif kind == "try":
            self.tried = [frozen(line["option"])]
        elif kind == "stuck":
            self.primary |= dict.fromkeys(frozen(line["items"]))
        elif kind in ("cover", "purify"):
            for option in self.tried:
                self.options[option][item] = frozen(line.get("colour"))
        if kind in ("choose", "hide"):
            for option in frozen(line.get("options", [line.get("option")])):
                self.options[option].setdefault(item, None)

    def heading(self) -> Line:
        others = (item for own in self.options.values() for item in own if item not in self.primary)
        items = [*_in_order(list(self.primary)), *_in_order(list(others))]
        options = [
            [name, list(self.options[name].items())] for name in _in_order(list(self.options))
        ]
        return {"items": items, "primary": len(self.primary), "options": options}


def _in_order(things: Sequence[Any]) -> dict[Any, int]:
    """Each one's place: numbers by size, and anything else as it came."""
    numbers = all(isinstance(each, int | float) for each in things)
    distinct = dict.fromkeys(sorted(things) if numbers else things)
    return {each: place for place, each in enumerate(distinct)}
