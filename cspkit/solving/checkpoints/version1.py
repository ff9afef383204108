"""The fingerprint in a checkpoint of format 1.

That format read the names of cspkit's classes and attributes, so they are spelt out here as the
files have them. It read every function by its code and by the values that it referred to. A
function that referred to other values when its file was written is thus told apart.
"""

from typing import Any

from cspkit.backends.base import Query
from cspkit.budget import paced
from cspkit.model.arrays import Array, PackedArray
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.constraints.tables import ANY, Rows
from cspkit.model.domains import Domain
from cspkit.model.expressions import Expression, Kind, Variable
from cspkit.model.model import Model
from cspkit.model.problem import Problem
from cspkit.model.variables import Variables
from cspkit.solving.checkpoints.digests import Labelled, Reader, own_attributes
from cspkit.solving.checkpoints.vocabulary import WORDS, nodes_of, parameters, word_for

CLASSES = WORDS | {
    Array: "array",
    PackedArray: "packed array",
    Model: "model",
    Variables: "variables",
    Domain: "domain",
    Rows: "rows",
}
KINDS = ("boolean", "integer", "rational", "symbolic")

# The attributes that held each word's `parameters`.
NAMES = {
    "constant": ["value"],
    "comparison": ["relation"],
    "membership": ["values"],
    "predicate": ["function"],
    "cardinality": ["_exact", "_ranges", "_closed"],
    "all different except": ["_exempt"],
    "ordered": ["_strict"],
    "lex": ["_strict"],
    "circuit": ["optional"],
    "regular": ["transitions", "start", "accepting"],
    "table": ["rows", "indexed"],
    "negative table": ["rows", "indexed"],
}


def of(problem: Problem, query: Query) -> str:
    read = FirstNames().read
    for node in paced(nodes_of(problem)):
        read(node)
    variables = [(block.name, block.shape, block.domain.values) for block in problem.blocks]
    conditions = sorted(read(each.condition) for each in problem.constraints)
    forbidden = {id: set(codes) for id, codes in query.forbid.items() if codes}
    shown = None if query.on is None else set(query.on)
    return read([variables, conditions, dict(query.assume), forbidden, shown])


class FirstNames(Reader):
    def stand_in(self, value: Any) -> Labelled | None:
        if value is ANY:
            return _member("wildcard", "any", "any")
        if type(value) is type and value in CLASSES:
            return Labelled("type", ["cspkit", _name(value)])
        contents = _contents(value)
        return None if contents is None else Labelled(_name(type(value)), contents)


def _contents(value: Any) -> list[Any] | None:
    match value:
        case Variable():
            return [value.id]
        case Expression():
            return [type(value), list(value.operands), _attributes(value)]
        case Model() | Variables():
            return []
        case Domain():
            return [value.values]
        case Rows():
            return [value.matrix, value.palette]
        case PackedArray():
            held = value.owner, value.domain, value.ids, value.offsets
            return _pickled(
                value, dict(zip(["owner", "domain", "ids", "offsets"], held, strict=True))
            )
        case Array():
            return _pickled(value, {"_items": value._objects()})
    return None


def _attributes(node: Expression) -> dict[str, Any]:
    word, operands = word_for(type(node)), node.operands
    held = dict(zip(NAMES.get(word, ()), parameters(node), strict=True))
    held["kind"] = _member("kind", KINDS[list(Kind).index(node.kind)], int(node.kind))
    if word == "comparison":
        held["left"], held["right"] = operands
    elif word in ("sum", "product", "and", "or"):
        held["length"] = len(operands)
    elif word in ("inverse", "no overlap", "cumulative", "lex"):
        held["_length" if word == "lex" else "length"] = len(operands) // (
            2 + (word == "cumulative")
        )
    elif word == "cardinality":
        held["_length"] = len(operands) - len(held["_exact"])
    elif word in ("table", "negative table"):
        held["width"] = len(operands) - held["indexed"]
    elif isinstance(node, AllDifferent):
        held["strength"] = node.strength
    own = own_attributes(node)
    return held | {name: own[name] for name in own.keys() - {"shared", "packed"}}


def _name(kind: type) -> str:
    return CLASSES[kind].title().replace(" ", "") if kind in CLASSES else kind.__qualname__


def _member(enumeration: str, name: str, value: Any) -> Labelled:
    return Labelled(enumeration.title(), [enumeration.title(), name.upper(), value])


def _pickled(value: Any, state: dict[str, Any]) -> list[Any]:
    return [Labelled("function", ["__newobj__"]), (type(value),), state, None, None]
