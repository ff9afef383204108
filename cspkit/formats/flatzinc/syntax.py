"""The items of a FlatZinc file, with every name replaced by what it stands for.

A value is a bool, an int, a float, a string, a set of integers (a `range` or a `frozenset`), an
`Unknown`, a list of values or, in an annotation, a `Call`. Files run to a million items, so flat
lists, which are most of the text, are cut up by `str.split`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cspkit.budget import paced
from cspkit.errors import InputError

Integers = range | frozenset[int]

MAX_DEPTH = 100  # of brackets
MAX_UNASSIGNED = 5_000_000  # variables in an array that does not list them
FLOATS = "cspkit has no floats; scale them to integers, or use a solver that has them"

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_GAP = r"(?:\s++|%.*+)*+"
_ITEM = re.compile(rf'({_GAP})((?:[^;"%]++|{_STRING}|%.*+)*+)(;?)')
_COMMENT = re.compile(rf"({_STRING})|%.*")
_MARK = re.compile(rf'\[[^][{{}}()"]*+\]|{_STRING}|::|[][{{}}(),]')
_NAME = r"[A-Za-z_]\w*+"
_CONSTRAINT = re.compile(rf"constraint\s+({_NAME})\s*\(([^()]*+)\)\s*(::.*)?", re.S | re.A)
_DECLARATION = re.compile(
    rf"(?:array\s*\[([^]]*+)\]\s*of\b)?\s*(var\b)?([^:]*+):\s*({_NAME})\s*"
    rf'(::(?:[^="]++|{_STRING})*+)?(?:=(.*))?',
    re.S | re.A,
)
_SOLVE = re.compile(r"solve\b\s*(::.*?)?\b(?:satisfy|(minimize|maximize)\b([^:()]+))", re.S)
_LAST = re.compile(r"solve\b.*\bsatisfy\s*", re.S)  # the specification's examples omit its `;`
_INTEGER = re.compile(r"[-+]?(?:[0-9]{1,99}|0x[0-9A-Fa-f]{1,99}|0o[0-7]{1,99})")
_FLOAT = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?(?:[Ee][-+]?[0-9]+)?")
_CALL = re.compile(rf"({_NAME})\s*(?:\((.*)\)|\[(.*)\])?", re.S | re.A)
_PLAIN = r"[-\w]++(?:,[-\w]++)*+"
_LINEAR = re.compile(rf"(?:({_PLAIN}),)?(?:\[({_PLAIN})\],(?=\[))?\[({_PLAIN})\](?:,({_PLAIN}))?")
_DEFINES = re.compile(r"::\s*defines_var\s*\(([^()]*)\)\s*")


@dataclass(slots=True, eq=False)
class Unknown:
    """A FlatZinc variable. For a set, `domain` is what it may contain."""

    name: str
    sort: str  # "bool", "int" or "set"
    domain: Integers | None
    line: int


class Call(NamedTuple):
    name: str
    arguments: list[Any]


@dataclass(slots=True, eq=False)
class Item:
    """A constraint."""

    name: str
    arguments: list[Any]
    line: int
    defines: Any = None
    annotations: tuple[Call, ...] = ()


class Output(NamedTuple):
    name: str
    value: Any
    axes: list[range] | None  # an array's index sets in the MiniZinc model


@dataclass
class Program:
    unknowns: list[Unknown] = field(default_factory=list)
    constraints: list[Item] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    goal: Item | None = None  # satisfy, minimize or maximize


class Malformed(Exception):
    """What is wrong with the item in hand. Whoever catches it knows the line."""


def parse(text: str, source: str) -> Program:
    parser, line, start = _Parser(), 1, 0
    for match in paced(_ITEM.finditer(text)):
        line, start = line + text.count("\n", start, match.end(1)), match.end(1)
        item = match[2]
        if not item and match.end() == len(text):
            break
        try:
            if not match[3] and (match.end() < len(text) or not _LAST.fullmatch(item)):
                ended = "the file ends in the middle of this item; it may have been cut short"
                raise Malformed("a string is not closed" if match.end() < len(text) else ended)
            parser.item(_COMMENT.sub(r"\1", item) if "%" in item else item, line)
        except Malformed as error:
            raise InputError(str(error), source, line) from None
    if parser.program.goal is None:
        message = "the file ends with no `solve` item; it may have been cut short"
        raise InputError(message, source, line)
    return parser.program


class _Values(dict[str, Any]):
    """From a piece of text to its value. It holds the names, and the integers met so far."""

    def __init__(self) -> None:
        super().__init__(true=True, false=False)
        self.in_annotation = False

    def __missing__(self, spaced: str) -> Any:
        text = spaced.strip()
        if text in self:
            return self[text]
        if _INTEGER.fullmatch(text):
            value = self[spaced] = int(text, 0 if "x" in text or "o" in text else 10)
            return value
        ends = text[:1] + text[-1:]
        if ends == "[]":
            return self.listed(text[1:-1])
        if ends == "{}":
            return frozenset(map(_whole, self.listed(text[1:-1])))
        if ends == '""' and len(text) > 1:
            return re.sub(r"\\(.)", lambda escape: escape[1].strip("nt") or " ", text[1:-1])
        if call := _CALL.fullmatch(text):
            return self._named(*call.groups())
        if len(bounds := text.split("..")) == 2:
            return range(_whole(self[bounds[0]]), _whole(self[bounds[1]]) + 1)
        if _FLOAT.fullmatch(text):
            return float(text)
        raise Malformed(f"expected a number, a name, a set or an array, not {_shown(text)}")

    def listed(self, text: str) -> list[Any]:
        if "[" in text and (around := _LINEAR.fullmatch(text)):  # as a linear constraint has
            before, weights, inside, after = around.groups()
            value = self.__getitem__
            found = [*map(value, before.split(","))] if before else []
            if weights:
                found.append([*map(value, weights.split(","))])
            found.append([*map(value, inside.split(","))])
            if after:
                found += map(value, after.split(","))
            return found
        nested = "[" in text or "{" in text or "(" in text or '"' in text
        pieces = _split(text, ",") if nested else text.split(",")
        if not pieces[-1].strip():
            pieces.pop()
        return list(map(self.__getitem__, pieces))

    def _named(self, name: str, arguments: str | None, index: str | None) -> Any:
        if index is not None:
            array, place = self[name], _whole(self[index])
            if not (isinstance(array, list) and 1 <= place <= len(array)):
                raise Malformed(f"{name} has no element {place}")
            return array[place - 1]
        if not self.in_annotation:
            raise Malformed(f"{name} is not declared before it is used")
        return Call(name, self.listed(arguments or ""))

    def annotations(self, text: str | None) -> Iterator[Call]:
        for piece in _split(text, "::")[1:] if text else ():
            if not (call := _CALL.fullmatch(piece.strip())):
                raise Malformed(f"expected an annotation after `::`, not {_shown(piece)}")
            self.in_annotation = True
            arguments = self.listed(call[2]) if call[2] else []
            self.in_annotation = False
            yield Call(call[1], arguments)


def _split(text: str, separator: str) -> list[str]:
    """At the separators that are outside all brackets and strings."""
    pieces, start, depth = [], 0, 0
    for mark in _MARK.finditer(text):
        if (found := mark[0]) == separator and not depth:
            pieces.append(text[start : mark.start()])
            start = mark.end()
        elif len(found) == 1 and found != ",":
            depth += 1 if found in "[{(" else -1
            if depth > MAX_DEPTH:
                raise Malformed(f"brackets are nested over {MAX_DEPTH} deep, the limit")
    if depth:
        raise Malformed("the brackets do not match")
    return [*pieces, text[start:]]


def _whole(value: Any) -> int:
    if type(value) is not int:
        raise Malformed(FLOATS if type(value) is float else "expected an integer")
    return value


def _shown(text: str) -> str:
    return repr(" ".join(text[:60].split())) if text.strip() else "nothing"


class _Parser:
    def __init__(self) -> None:
        self.program, self.values = Program(), _Values()
        self.types: dict[str, tuple[str, Integers | None]] = {
            "bool": ("bool", range(2)),
            "int": ("int", None),
            "set of int": ("set", None),
            "float": ("float", None),
        }

    def item(self, text: str, line: int) -> None:
        if self.program.goal is not None:
            raise Malformed("the `solve` item must be the last")
        if found := _CONSTRAINT.fullmatch(text):
            item = Item(found[1], self.values.listed(found[2]), line)
            self.program.constraints.append(item)
            if found[3] and (defines := _DEFINES.fullmatch(found[3])):  # by far the commonest
                item.defines = self.values[defines[1]]
            elif found[3]:
                item.annotations = tuple(self.values.annotations(found[3]))
                defined = (a.arguments for a in item.annotations if a.name == "defines_var")
                item.defines = next(filter(None, defined), [None])[0]
        elif found := _SOLVE.fullmatch(text.rstrip()):
            objective = [self.values[found[3]]] if found[2] else []
            annotations = tuple(self.values.annotations(found[1]))
            self.program.goal = Item(found[2] or "satisfy", objective, line, None, annotations)
        elif text.startswith("var ") and (found := _DECLARATION.fullmatch(text)):
            self._declare(line, *found.groups())
        elif re.match(r"(constraint|solve|include|output)\b", text):
            raise Malformed(
                f"{_shown(text)} is not a FlatZinc item, or lacks its `;`. If the file is a "
                "MiniZinc model, end its name in .mzn"
            )
        elif not re.match(r"predicate\s+\w+\s*\([^()]*\)\s*$", text):
            if not (found := _DECLARATION.fullmatch(text)):
                raise Malformed(f"expected a declaration or a constraint, not {_shown(text)}")
            self._declare(line, *found.groups())

    def _declare(
        self,
        line: int,
        index: str | None,
        varies: str | None,
        kind: str,
        name: str,
        annotations: str | None,
        assigned: str | None,
    ) -> None:
        if name in self.values:
            raise Malformed(f"{name} is declared twice")
        sort, domain = self.types.get(kind) or self.types.setdefault(kind, self._type(kind))
        if varies and sort == "float":
            raise Malformed(FLOATS)
        length = None if index is None else self._length(index)
        value: Any
        if assigned is not None:
            value = self.values[assigned]
            if length != (len(value) if isinstance(value, list) else None):
                wanted = "one value" if length is None else f"an array of {length}"
                raise Malformed(f"{name} must be given {wanted}")
            if domain is not None and sort != "bool":
                within = "set_subset" if sort == "set" else "set_in"
                items = [value] if length is None else value
                self.program.constraints += (Item(within, [each, domain], line) for each in items)
        elif not varies:
            raise Malformed(f"the parameter {name} has no value")
        elif sort == "set" and domain is None:
            raise Malformed(f"say what the set {name} may hold, as in `var set of 1..9`")
        elif length is None:
            self.program.unknowns.append(value := Unknown(name, sort, domain, line))
        elif length > MAX_UNASSIGNED:
            raise Malformed(f"{name} has over {MAX_UNASSIGNED:,} variables, the limit")
        else:
            value = [Unknown(f"{name}[{at + 1}]", sort, domain, line) for at in range(length)]
            self.program.unknowns += value
        self.values[name] = value
        if annotations and "output_" in annotations:
            self._outputs(name, value, annotations)

    def _outputs(self, name: str, value: Any, annotations: str) -> None:
        found = {call.name: call.arguments for call in self.values.annotations(annotations)}
        if not isinstance(value, list):
            if "output_var" in found:
                self.program.outputs.append(Output(name, value, None))
        elif "output_array" in found:
            axes, size = (found["output_array"] or [None])[0], 1
            for axis in axes if isinstance(axes, list) and axes else [None]:
                if not isinstance(axis, range) and axis != frozenset():
                    raise Malformed("output_array takes a list of ranges, as in [1..2, 1..3]")
                size *= max(axis.stop - axis.start, 0) if axis else 0
            if size != len(value):
                raise Malformed(f"output_array has room for {size} values, not {len(value)}")
            ranges = [axis if isinstance(axis, range) else range(1, 1) for axis in axes]
            self.program.outputs.append(Output(name, value, ranges))

    def _type(self, text: str) -> tuple[str, Integers | None]:
        words = " ".join(text.split())
        if words in self.types:
            return self.types[words]
        inner = re.sub(r"^set of\b", "", words)
        if not re.match(r" ?[-+0-9{]", inner) or not isinstance(
            self.values[inner], range | frozenset
        ):
            raise Malformed(f"{_shown(text)} is not a FlatZinc type, or an item lacks its `;`")
        return "int" if inner == words else "set", self.values[inner]

    def _length(self, index: str) -> int:
        places = self.values[index] if ".." in index else None
        if not isinstance(places, range) or places.start != 1:
            raise Malformed(f"an array's index set must be like 1..8, not {_shown(index)}")
        return max(places.stop - 1, 0)
