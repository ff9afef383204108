"""The variables that a file declares, and references to them such as `x[2][]` and `y[1..3]`.

A variable that nothing mentions is no part of the problem. So the declarations are read first,
then the mentions are marked, and only then does the model get its variables.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.budget import keep_time, paced
from cspkit.errors import InputError
from cspkit.formats.xcsp3.document import Node, at
from cspkit.model.model import Model

MAX_DECLARED = 5_000_000  # variables
MAX_DIMENSIONS = 16
MAX_SPELLED_OUT = 20_000_000  # variables and values, once every compact list is written in full

NAME = r"[A-Za-z_]\w*+"
INTEGER = r"[-+]?[0-9]{1,19}"
REFERENCE = re.compile(rf"(?<!\w)({NAME})((?:\[[^\[\]]*\])*+)(?!\s*\()")
INTERVAL = re.compile(rf"({INTEGER})(?:\.\.({INTEGER}))?")
# The `le` of (le,3) is no variable, even if one has that name.
OPERATOR = re.compile(r"(?:^|\))\s*\(\s*\w+\s*,")

WITHOUT_VARIABLES = ("supports", "conflicts", "transitions", "start", "final", "operator")
UNDEFINED = -1  # an array's cell that was given no domain

Place = tuple[int | slice, ...]


@dataclass
class Declaration:
    """An `<array>`, or a `<var>` as an array of no dimensions."""

    name: str
    domains: list[Sequence[Any]]
    domain_of: NDArray[np.int32]  # each cell's position in `domains`
    mentioned: NDArray[np.bool_]
    variables: NDArray[np.object_]  # None where there is no variable

    def place(self, brackets: str) -> Place:
        """`[2][]` as a NumPy index."""
        shape, written = self.domain_of.shape, re.findall(r"\[(.*?)\]", brackets)
        if len(written) != len(shape):
            remedy = f"write {self.name}{'[]' * len(shape)} for the whole of it"
            raise InputError(f"{self.name}{brackets} has the wrong number of indices; {remedy}")
        place: list[int | slice] = []
        for index, length in zip(written, shape, strict=True):
            match = INTERVAL.fullmatch(index or f"0..{length - 1}")
            if not match or not 0 <= int(match[1]) <= int(match[2] or match[1]) < length:
                size = subscript(shape)
                raise InputError(f"{self.name}{brackets} is outside {self.name}, of size {size}")
            place.append(slice(int(match[1]), int(match[2]) + 1) if match[2] else int(match[1]))
        return tuple(place)


def subscript(place: Sequence[int]) -> str:
    return "".join(f"[{index}]" for index in place)


class Declarations:
    def __init__(self, section: Node) -> None:
        self.named: dict[str, Declaration] = {}
        self.symbols: set[str] = set()  # the values of symbolic variables
        self._declared = self._spelled_out = 0
        self._domains: dict[tuple[str, bool], Sequence[Any]] = {}
        for node in section.children:
            with at(node):
                self._read(node)

    def spend(self, count: int) -> None:
        """Called before a compact form is expanded: a few characters can stand for billions."""
        keep_time()
        self._spelled_out += count
        if self._spelled_out > MAX_SPELLED_OUT:
            raise InputError(f"the lists expand to more than {MAX_SPELLED_OUT:,} items, the limit")

    def _read(self, node: Node) -> None:
        if node.tag not in ("var", "array"):
            node.refuse()
        node.allow("type", *(["size"] if node.tag == "array" else []))
        name, kind = node.attributes.get("id", ""), node.attributes.get("type", "integer")
        if kind not in ("integer", "symbolic"):
            node.refuse(f'<{node.tag} type="{kind}">')
        if not re.fullmatch(NAME, name) or name in self.named:
            raise InputError(f"<{node.tag}> needs an id that is a new name, not {name!r}")
        if (original := self.named.get(node.attributes.get("as", ""))) is not None:
            kind = "symbolic" if any(map(_is_symbolic, original.domains)) else kind

        shape = self._shape(node)
        cells = np.full(shape, UNDEFINED, np.int32)
        new = Declaration(name, [], cells, np.zeros(shape, bool), np.empty(shape, object))
        self.named[name] = new
        for part in _domain_elements(node):
            with at(part):
                for target in part.attributes.get("for", "others").split():
                    self._assign(new, target, (name, node.attributes.get("as")))
                new.domains.append(self.values(part.text, kind == "symbolic"))

    def _assign(self, array: Declaration, target: str, names: Sequence[str | None]) -> None:
        """Give some cells the domain that is about to be added."""
        cells, match = array.domain_of, REFERENCE.fullmatch(target)
        if target != "others" and not (match and match[1] in names):
            raise InputError(f"{target} is not a part of {array.name}")
        place = array.place(match[2]) if match and target != "others" else cells == UNDEFINED
        self.spend(cells.size if target == "others" else cells[place].size)
        if ((cells[place] != UNDEFINED) & (cells[place] != len(array.domains))).any():
            raise InputError(f"{target} is given a second domain")
        cells[place] = len(array.domains)

    def _shape(self, node: Node) -> tuple[int, ...]:
        size = "".join(node.attributes.get("size", "").split())
        if node.tag == "array" and not re.fullmatch(r"(\[[1-9][0-9]{0,30}\])+", size):
            raise InputError(f'an array needs a size such as "[9][9]", not "{size}"')
        shape = tuple(map(int, re.findall("[0-9]+", size)))
        if len(shape) > MAX_DIMENSIONS:
            raise InputError(f"an array has more than {MAX_DIMENSIONS} dimensions, the limit")
        self._declared += math.prod(shape)
        if self._declared > MAX_DECLARED:
            raise InputError(f"declares more than {MAX_DECLARED:,} variables, the limit")
        return shape

    def values(self, text: str, symbolic: bool) -> Sequence[Any]:
        """A list such as `1 3..5 9`, or one of symbols. A single interval stays a range."""
        if (text, symbolic) not in self._domains:
            if symbolic:
                self.symbols.update(text.split())
            self._domains[text, symbolic] = text.split() if symbolic else self._integers(text)
        return self._domains[text, symbolic]

    def _integers(self, text: str) -> Sequence[int]:
        spans = []
        for word in paced(text.split()):
            if "infinity" in word:
                raise InputError(f"the unbounded domain {word} is not supported; give bounds")
            if not (match := INTERVAL.fullmatch(word)):
                raise InputError(f"expected an integer or an interval such as 1..9, not {word!r}")
            spans.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        if len(spans) == 1:
            return spans[0]
        self.spend(sum(max(0, span.stop - span.start) for span in spans))
        return [value for span in spans for value in span]

    def mark(self, section: Node) -> None:
        """Note the variables that the section mentions."""
        sizes: dict[tuple[str, str], int] = {}
        spent = self._spelled_out
        for node in paced(section.walk()):
            if node.tag not in WITHOUT_VARIABLES:
                with at(node):
                    text = f"{node.text} {node.attributes.get('reifiedBy', '')}"
                    if node.tag in ("condition", "conditions"):
                        text = OPERATOR.sub(" ", text)
                    for name, brackets in map(re.Match.groups, REFERENCE.finditer(text)):
                        if (array := self.named.get(name)) and (name, brackets) not in sizes:
                            place = array.place(brackets)
                            array.mentioned[place] = True
                            sizes[name, brackets] = array.mentioned[place].size
                        self.spend(sizes.get((name, brackets), 0))
        self._spelled_out = spent  # that was a forecast, to refuse before any variable is made

    def declare(self, model: Model) -> None:
        """Add the mentioned variables, in the file's order. A whole, even array stays an array."""
        for name, array in self.named.items():
            kept = array.mentioned & (array.domain_of != UNDEFINED)
            if kept.ndim and kept.all() and len(array.domains) == 1:
                cells = model.array(name, kept.shape, array.domains[0]).flat
                array.variables = np.fromiter(paced(cells), object, kept.size).reshape(kept.shape)
                continue
            for place in map(tuple, paced(np.argwhere(kept))):
                values = array.domains[array.domain_of[place]]
                array.variables[place] = model.var(name + subscript(place), values)


def _domain_elements(node: Node) -> list[Node]:
    """A declaration holds its one domain as text, or else a `<domain>` for each of its parts."""
    if not node.children:
        return [node]
    node.allow_only_elements("type", "size")
    for part in node.children:
        if part.tag != "domain" or "for" not in part.attributes:
            part.refuse(f'<{part.tag}> here, in place of <domain for="...">,')
        part.allow("for")
        part.allow_only_text()
    return node.children


def _is_symbolic(values: Sequence[Any]) -> bool:
    return bool(values) and isinstance(values[0], str)
