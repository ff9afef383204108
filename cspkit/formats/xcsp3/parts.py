"""One constraint's element, read piece by piece.

Whatever its translation does not ask for is refused afterwards, by name. So a variant that we do
not know can never be mistaken for one that we do.
"""

import re
from collections.abc import Callable
from typing import Any

from cspkit.budget import paced
from cspkit.errors import InputError
from cspkit.formats.xcsp3.document import Node, at
from cspkit.formats.xcsp3.functions import compare, truth
from cspkit.formats.xcsp3.terms import Arguments, Terms
from cspkit.formats.xcsp3.variables import INTEGER
from cspkit.model.expressions import Constant, Expression, Variable

Test = Callable[[Expression], Expression]


class Parts:
    """Asking for a tag takes the next child that has it."""

    def __init__(self, node: Node, terms: Terms, arguments: Arguments) -> None:
        self.node, self.terms, self.arguments = node, terms, arguments
        self._left = list(node.children)
        self._asked: dict[Node, list[str]] = {node: []}  # the attributes read from each part
        self._last = node
        self._text_left = bool(node.text)

    def has(self, tag: str) -> bool:
        return any(child.tag == tag for child in self._left)

    def take(self, tag: str) -> Node:
        """A lone `<list>` or `<function>` may be written as the element's own text."""
        for child in self._left:
            if child.tag == tag:
                self._left.remove(child)
                self._last, self._asked[child] = child, []
                child.allow_only_text()
                return child
        if tag not in ("list", "function") or not self._text_left:
            raise InputError(f"<{self.node.tag}> needs <{tag}>")
        self._last, self._text_left = self.node, False
        return self.node

    def finish(self) -> None:
        for child in self._left:
            child.refuse(f"<{child.tag}> in this <{self.node.tag}>")
        if self._text_left:
            self.node.refuse(f"the text {self.node.text[:40]!r} in <{self.node.tag}>")
        for part, attributes in self._asked.items():
            part.allow(*attributes)

    def spend(self, count: int) -> None:
        """Called before a translation that makes more terms than the file spells out."""
        self.terms.declarations.spend(count)

    # Attributes: of the part last taken, or before any is taken, of the element itself.

    def choice(self, name: str, *choices: str) -> str:
        """The first choice is the default."""
        self._asked[self._last].append(name)
        value = self._last.attributes.get(name, choices[0])
        if value not in choices:
            self._last.refuse(f'<{self._last.tag} {name}="{value}">')
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        return self.choice(name, str(default).lower(), str(not default).lower()) == "true"

    def number(self, name: str, default: int = 0) -> int:
        self._asked[self._last].append(name)
        value = self._last.attributes.get(name, str(default))
        if not re.fullmatch(INTEGER, value):
            raise InputError(f"{name} must be an integer, not {value!r}", line=self._last.line)
        return int(value)

    def switch(self) -> Expression | None:
        """The variable that `reifiedBy` names: it is 1 just if the constraint holds."""
        self._asked[self.node].append("reifiedBy")
        if (name := self.node.attributes.get("reifiedBy")) is None:
            return None
        match self.terms.items(name, self.arguments):
            case [Variable() as variable]:
                return truth(variable)
        raise InputError(f"reifiedBy must name one variable, not {name!r}")

    # Contents.

    def items(self, tag: str, count: int | None = None) -> list[Any]:
        with at(part := self.take(tag)):
            return self._counted(self.terms.items(part.text, self.arguments), count)

    def expressions(self, tag: str = "list", count: int | None = None) -> list[Expression]:
        return self._all(self.items(tag, count), Expression, "variables or values")

    def one(self, tag: str) -> Expression:
        return self.expressions(tag, 1)[0]

    def variables(self, tag: str = "list") -> list[Variable]:
        return self._all(self.expressions(tag), Variable, "variables")

    def values(self, tag: str, count: int | None = None) -> list[Any]:
        return [item.value for item in self._all(self.expressions(tag, count), Constant, "values")]

    def rows(self, tag: str) -> list[list[Expression]]:
        """A matrix, written as `(a,b)(c,d)` or as `x[][]`."""
        with at(part := self.take(tag)):
            return self.matrix(part)

    def matrix(self, part: Node) -> list[list[Expression]]:
        cells = self.terms.cells(part.text)
        if cells is not None and cells.ndim == 2:
            self.spend(cells.size)
            rows = cells.tolist()
        else:
            rows = self._all(self.terms.items(part.text, self.arguments), tuple, "rows like (a,b)")
        if len({len(row) for row in rows}) != 1 or not rows[0]:
            raise InputError(f"<{part.tag}> needs rows that all have the same length")
        return [self._all(list(row), Expression, "variables or values") for row in rows]

    def lists(self) -> list[list[Expression]]:
        """One or more `<list>`s of the same length."""
        found = [self.expressions()]
        while self.has("list"):
            found.append(self.expressions("list", len(found[0])))
        return found

    def relation(self) -> tuple[str, Any]:
        """A `<condition>` such as `(le,10)` or `(in,1..5)`: its operator and its operand."""
        with at(part := self.take("condition")):
            return self._relation(part.text)

    def relations(self) -> list[tuple[str, Any]]:
        """`<conditions>` such as `(le,10)(eq,x)`."""
        with at(part := self.take("conditions")):
            return [self._relation(text) for text in re.split(r"(?<=\))\s*(?=\()", part.text)]

    def _relation(self, text: str) -> tuple[str, Any]:
        match = re.fullmatch(r"\(\s*(\w+)\s*,(.*)\)", text, re.DOTALL)
        if not match or len(operands := self.terms.items(match[2], self.arguments)) != 1:
            raise InputError("write a condition like (le,10), (eq,x) or (in,1..5)")
        return match[1], operands[0]

    def condition(self) -> Test:
        relation, operand = self.relation()
        return lambda term: compare(term, relation, operand)

    def _all(self, items: list[Any], kind: type, what: str) -> list[Any]:
        for item in paced(items):
            if not isinstance(item, kind):
                written = f"{item.start}..{item.stop - 1}" if isinstance(item, range) else item
                message = f"<{self._last.tag}> takes {what} here, not {written}"
                raise InputError(message, line=self._last.line)
        return items

    def _counted(self, items: list[Any], count: int | None) -> list[Any]:
        if count is not None and len(items) != count:
            raise InputError(f"<{self._last.tag}> has {len(items)} items where it needs {count}")
        return items
