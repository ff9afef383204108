"""XML as a tree whose elements remember their lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from cspkit.budget import keep_time
from cspkit.errors import InputError, ModelError

MAX_DEPTH = 100  # of elements inside one another

REMARKS = ("id", "as", "note", "class")  # attributes that never change an element's meaning


@dataclass(eq=False, slots=True)
class Node:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def allow(self, *attributes: str) -> None:
        """Refuse any other attribute: ignoring it could change the problem."""
        for name, value in self.attributes.items():
            if name not in attributes and name not in REMARKS:
                self.refuse(f'<{self.tag} {name}="{value}">')

    def allow_only_elements(self, *attributes: str) -> None:
        """As `allow`, and refuse any text between the children."""
        self.allow(*attributes)
        if self.text:
            self.refuse(f"the text {self.text[:40]!r} in <{self.tag}>")

    def allow_only_text(self) -> None:
        for child in self.children:
            child.refuse(f"<{child.tag}> in <{self.tag}>")

    def refuse(self, what: str | None = None) -> NoReturn:
        raise InputError(f"{what or f'<{self.tag}>'} is not supported", line=self.line)


@contextmanager
def at(node: Node) -> Iterator[None]:
    """Give the node's line to an error that has none yet."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, line=error.line or node.line) from None
    except ModelError as error:
        raise InputError(f"in <{node.tag}>: {error}", line=node.line) from None


def parse(text: str) -> Node:
    """The root element. One with `as="name"` takes the content of the one with `id="name"`."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    top = Node("", {}, 0)
    unclosed: list[tuple[Node, list[str]]] = [(top, [])]
    named: dict[str, Node] = {}

    def fail(message: str) -> NoReturn:
        raise InputError(message, line=parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        keep_time()
        if len(unclosed) > MAX_DEPTH:
            fail(f"elements are nested more than {MAX_DEPTH} deep, the limit")
        node = Node(tag, attributes, parser.CurrentLineNumber)
        unclosed[-1][0].children.append(node)
        unclosed.append((node, []))

    def characters(piece: str) -> None:
        keep_time()
        unclosed[-1][1].append(piece)

    def end(tag: str) -> None:
        node, pieces = unclosed.pop()
        node.text = "".join(pieces).strip()
        if (name := node.attributes.get("as")) is not None:
            if name not in named:
                fail(f'as="{name}" names no earlier element')
            if node.text or node.children:
                fail(f'<{tag} as="{name}"> has content of its own; keep one or the other')
            declared = [outer.tag for outer, _ in unclosed[2:]] == ["variables"]
            if named[name].children and not declared:  # copies of copies would multiply
                node.refuse(f"`as` for the whole of <{named[name].tag}>")
            node.text, node.children = named[name].text, named[name].children
        if "id" in node.attributes:
            named[node.attributes["id"]] = node

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters
    # Entities can expand without bound or name other files, and only a DOCTYPE can define them.
    parser.StartDoctypeDeclHandler = lambda *_: fail(
        "XCSP3 has no DOCTYPE or entities; remove the declaration"
    )
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.errors.messages[error.code]
        raise InputError(f"is not well-formed XML: {cause}", line=error.lineno) from None
    return top.children[0]
