"""The text inside an element: lists of variables, values, expressions, tuples and tables.

An item is an `Expression` (values are constants), a `range` for `1..5`, a tuple for `(a,b)`, or a
list for `{a,b}` and `set(a,b)`.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cspkit.budget import paced
from cspkit.errors import InputError
from cspkit.formats.xcsp3.document import Node
from cspkit.formats.xcsp3.functions import call
from cspkit.formats.xcsp3.variables import INTEGER, INTERVAL, NAME, REFERENCE, Declarations
from cspkit.model.constraints.tables import ANY, Rows
from cspkit.model.expressions import Constant

MAX_NESTING = 1000  # of brackets in an expression

TOKEN = re.compile(rf"{NAME}\s*\(|[(){{}}]|[^\s,(){{}}]+")
REPEAT = re.compile(rf"({INTEGER})x([0-9]{{1,19}})")  # 0x3 is 0 0 0
PARAMETER = re.compile("%([0-9]{1,9})")


class Arguments(NamedTuple):
    """What a template's `%0`, `%1` and so on stand for. `%...` is those from `named` on."""

    items: Sequence[Any] = ()
    named: int = 0


class Terms:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self._words: dict[str, Sequence[Any]] = {}
        self._tables: dict[tuple[str, int], Rows] = {}

    def items(self, text: str, arguments: Arguments) -> list[Any]:
        unclosed: list[tuple[str, list[Any]]] = [("", [])]
        for token in map(re.Match.group, TOKEN.finditer(text)):
            self.declarations.spend(1)
            if token[-1] in "({":
                if len(unclosed) > MAX_NESTING:
                    raise InputError(f"brackets are nested over {MAX_NESTING} deep, the limit")
                unclosed.append((token, []))
            elif token in ")}":
                opening, inside = unclosed.pop()
                if opening[-1:] + token not in ("()", "{}"):
                    raise InputError(f"a {token} closes nothing")
                function = "set" if opening == "{" else opening[:-1].strip()
                unclosed[-1][1].append(call(function, inside) if function else tuple(inside))
            else:
                found = _argument(token, arguments) if token[0] == "%" else self._word(token)
                self.declarations.spend(len(found) - 1)
                unclosed[-1][1].extend(found)
        if len(unclosed) > 1:
            raise InputError(f"{unclosed[-1][0]} is never closed")
        return unclosed[0][1]

    def _word(self, word: str) -> Sequence[Any]:
        if word not in self._words:
            self._words[word] = self._meaning(word)
        return self._words[word]

    def _meaning(self, word: str) -> Sequence[Any]:
        if match := INTERVAL.fullmatch(word):
            return [range(int(match[1]), int(match[2]) + 1) if match[2] else Constant(int(word))]
        if match := REPEAT.fullmatch(word):
            self.declarations.spend(int(match[2]))
            return [Constant(int(match[1]))] * int(match[2])
        if (cells := self.cells(word)) is not None:
            found = [variable for variable in cells.flat if variable is not None]
            if not found and not cells.ndim:
                raise InputError(f"{word} was given no domain")
            return found
        if word in self.declarations.symbols:
            return [Constant(word)]
        if word in ("true", "false"):
            return [Constant(word == "true")]
        raise InputError(f"{word[:60]!r} is not a declared variable or a value")

    def cells(self, word: str) -> Any:
        """The part of an array that the word names, keeping its shape, or else None."""
        match = REFERENCE.fullmatch(word)
        if not match or (array := self.declarations.named.get(match[1])) is None:
            return None
        return array.variables[(*array.place(match[2]), ...)]

    def table(self, text: str, width: int) -> Rows:
        """Tuples such as `(0,1)(2,*)`, read once for all the constraints of a group."""
        if (text, width) not in self._tables:
            rows = tuples(text, width)
            words = {word for row in paced(rows) for word in row}
            values = {word: self.value(word) for word in words}
            table: Any = [tuple([values[word] for word in row]) for row in paced(rows)]
            if all(type(value) is int and abs(value) < 2**62 for value in values.values()):
                table = np.array(table)
            self._tables[text, width] = Rows.of(table, width)
        return self._tables[text, width]

    def value(self, word: str) -> Any:
        """An entry of a table or a letter of an automaton."""
        if re.fullmatch(INTEGER, word):
            return int(word)
        if word != "*" and word not in self.declarations.symbols:
            raise InputError(f"{word[:60]!r} in a tuple is not supported; write a value or *")
        return ANY if word == "*" else word


def tuples(text: str, width: int) -> list[list[str]]:
    """The words of `(a,b)(c,d)`."""
    words = text.split()
    for before, after in paced(pairwise(words)):
        if before[-1] not in "(,)" and after[0] not in "(,)":
            raise InputError(f"a tuple needs a comma in {f'{before[-20:]} {after[:20]}'!r}")
    text = "".join(words)
    if "{" in text:
        raise InputError("sets inside tuples are not supported; list each tuple")
    if text and (text[0], text[-1]) != ("(", ")"):
        raise InputError("write tuples like (0,1)(1,2)")
    rows = [row.split(",") for row in paced(text[1:-1].split(")("))] if text else []
    for row in rows:
        if len(row) != width:
            raise InputError(f"the tuple ({','.join(row)[:60]}) must have {width} values")
    return rows


def parameters(template: Node) -> tuple[int, bool]:
    """How many numbered parameters the template has, and whether it has `%...` too."""
    text = " ".join([template.attributes.get("reifiedBy", ""), *(n.text for n in template.walk())])
    return max(map(int, PARAMETER.findall(text)), default=-1) + 1, "%..." in text


def _argument(token: str, arguments: Arguments) -> Sequence[Any]:
    if token == "%..." and arguments.items:
        return arguments.items[arguments.named :]
    if not (match := PARAMETER.fullmatch(token)) or int(match[1]) >= len(arguments.items):
        raise InputError(f"{token} has no argument; parameters belong in a <group> or a <slide>")
    return [arguments.items[int(match[1])]]
