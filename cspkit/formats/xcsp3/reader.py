"""An XCSP3 file as a `Model`: its sections, blocks, groups, slides and objective."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from cspkit.budget import paced
from cspkit.errors import InputError
from cspkit.formats.lines import located
from cspkit.formats.statement import Statement, check_parameters
from cspkit.formats.xcsp3.constraints import TRANSLATIONS, weighted
from cspkit.formats.xcsp3.document import Node, at, parse
from cspkit.formats.xcsp3.parts import Parts
from cspkit.formats.xcsp3.terms import Arguments, Terms, parameters
from cspkit.formats.xcsp3.variables import Declarations
from cspkit.model.constraints.counting import NValues
from cspkit.model.domains import LARGEST
from cspkit.model.expressions import And, Expression, Maximum, Minimum, Product, Sum, Variable
from cspkit.model.model import Model
from cspkit.model.problem import Constraint
from cspkit.model.solution import Solution

SECTIONS = ("variables", "constraints", "objectives", "annotations")
SCHEMA = re.compile("xmlns|xsi:")

OBJECTIVES: dict[str, Callable[..., Expression]] = {
    "sum": Sum,
    "product": Product,
    "minimum": Minimum,
    "maximum": Maximum,
    "nValues": NValues,
}


def read(text: str, source: str, parameters: Mapping[str, Any]) -> Statement:
    check_parameters(parameters, (), source)
    try:
        model = Instance(parse(text), source)
    except InputError as error:
        raise located(error, source, error.line) from None
    return Statement(model, model.show, values=model.values)


class Instance(Model):
    """A model whose constraints remember their lines in the XCSP3 file."""

    def __init__(self, root: Node, source: str) -> None:
        super().__init__()
        with at(root):
            variables, constraints, objectives, _ = _sections(root)
        declarations = Declarations(variables)
        declarations.mark(constraints)
        declarations.mark(objectives)
        declarations.declare(self)
        self._arrays = {name: array.variables for name, array in declarations.named.items()}
        terms = Terms(declarations)
        self._constraints += [
            Constraint(condition, label, source, line)
            for condition, label, line in _block(constraints, terms, None)
        ]
        for goal in objectives.children[1:]:
            goal.refuse("a second objective")
        for goal in objectives.children:
            if goal.tag not in ("minimize", "maximize"):
                goal.refuse()
            with at(goal):
                optimise = self.minimize if goal.tag == "minimize" else self.maximize
                optimise(_objective(Parts(goal, terms, Arguments())))

    def values(self, solution: Solution) -> dict[str, Any]:
        """By the file's names. An array is nested lists, with None for a cell that was dropped."""
        look_up = np.frompyfunc(lambda cell: None if cell is None else solution[cell], 1, 1)
        return {
            name: look_up(cells).tolist() if cells.ndim else look_up(cells)
            for name, cells in self._arrays.items()
            if any(cell is not None for cell in cells.flat)
        }

    def show(self, solution: Solution) -> str:
        """A line for each variable or row. As in XCSP3's own solutions, `*` is any value."""

        def written(value: Any) -> str:
            if isinstance(value, list):
                return f"[{', '.join(map(written, value))}]"
            return "*" if value is None else str(value)

        lines = []
        for name, value in self.values(solution).items():
            if self._arrays[name].ndim > 1:
                lines += [f"{name} =", *(f"  {written(row)}" for row in value)]
            else:
                lines.append(f"{name} = {written(value)}")
        return "\n".join(lines)


def _sections(root: Node) -> list[Node]:
    if root.tag != "instance" or root.attributes.get("format") != "XCSP3":
        raise InputError('is not XCSP3, which starts with <instance format="XCSP3" ...>')
    if (framework := root.attributes.get("type", "CSP")) not in ("CSP", "COP"):
        root.refuse(f'<instance type="{framework}">')
    # Attributes such as xmlns:xsi only say where the schema is.
    root.allow_only_elements("format", "type", *filter(SCHEMA.match, root.attributes))
    found: dict[str, Node] = {}
    for section in root.children:
        if section.tag not in SECTIONS or section.tag in found:
            section.refuse(f"a second <{section.tag}>" if section.tag in found else None)
        if section.tag != "annotations":
            section.allow_only_elements(*["combination"] * (section.tag == "objectives"))
        found[section.tag] = section
    if "variables" not in found:
        raise InputError("<instance> needs <variables>")
    return [found.get(tag, Node(tag, {}, root.line)) for tag in SECTIONS]


def _block(
    block: Node, terms: Terms, label: str | None
) -> Iterator[tuple[Expression, str | None, int]]:
    """Each condition in the block, with the nearest id or note as its name, and its line."""
    block.allow_only_elements()
    for node in block.children:
        name = node.attributes.get("id") or node.attributes.get("note") or label
        if node.tag == "block":
            yield from _block(node, terms, name)
            continue
        with at(node):
            for template, arguments, place in _uses(node, terms):
                with at(place):
                    if template.tag not in TRANSLATIONS:
                        template.refuse(f"the constraint <{template.tag}>")
                    parts = Parts(template, terms, arguments)
                    conditions = list(paced(TRANSLATIONS[template.tag](parts)))
                    if (switch := parts.switch()) is not None:
                        conditions = [switch == And(*conditions)]
                    parts.finish()
                yield from ((condition, name, place.line) for condition in conditions)


def _uses(node: Node, terms: Terms) -> Iterator[tuple[Node, Arguments, Node]]:
    """Each constraint that the element stands for: its template, its arguments and its place."""
    if node.tag not in ("group", "slide"):
        yield node, Arguments(), node
        return
    templates = [child for child in node.children if child.tag not in ("args", "list")]
    if len(templates) != 1:
        raise InputError(f"a <{node.tag}> needs exactly one constraint as its template")
    (template,) = templates
    named, takes_rest = parameters(template)
    given = _group(node, template, terms) if node.tag == "group" else _slide(node, template, terms)
    for items, place in given:
        if len(items) < named or (len(items) > named and not takes_rest):
            message = f"the template takes {named} arguments, not {len(items)}"
            raise InputError(message, line=place.line)
        yield template, Arguments(items, named), place


def _group(group: Node, template: Node, terms: Terms) -> Iterator[tuple[list[Any], Node]]:
    group.allow_only_elements()
    for line in group.children:
        if line is not template:
            if line.tag != "args" or line.children:
                line.refuse(f"this <{line.tag}> in a <group>")
            line.allow()
            with at(line):
                items = terms.items(line.text, Arguments())
            yield items, line


def _slide(slide: Node, template: Node, terms: Terms) -> Iterator[tuple[list[Any], Node]]:
    """A window moves along each list, `offset` places at a time, and takes `collect` items."""
    lists = [child for child in slide.children if child is not template]
    parts = Parts(
        Node(slide.tag, slide.attributes, slide.line, slide.text, lists), terms, Arguments()
    )
    circular = parts.flag("circular")
    windows: list[list[list[Expression]]] = []
    while parts.has("list") or not windows:
        items, offset = parts.expressions(), parts.number("offset", 1)
        collect = parts.number("collect", parameters(template)[0] if len(lists) == 1 else 1)
        if min(offset, collect) < 1:
            raise InputError("the offset and collect of a <slide> must be at least 1")
        starts = range(0, len(items) if circular else len(items) - collect + 1, offset)
        terms.declarations.spend(len(starts) * collect)
        windows.append(
            [[items[(s + i) % len(items)] for i in range(collect)] for s in paced(starts)]
        )
    parts.finish()
    if len(set(map(len, windows))) > 1:
        raise InputError("the lists of a <slide> must each give the same number of windows")
    for step in zip(*windows, strict=True):
        yield [item for window in step for item in window], slide


def _objective(parts: Parts) -> Expression:
    kind = parts.choice("type", "expression", "lex", *OBJECTIVES)
    if kind == "expression":
        goal = parts.one("function")
    elif kind == "lex":
        goal = _lexicographic(parts.variables())
    else:
        goal = OBJECTIVES[kind](*weighted(parts))
    parts.finish()
    return goal


def _lexicographic(variables: list[Variable]) -> Expression:
    """One number with the variables as its digits, which orders solutions as a dictionary would."""
    digits, weight = [], 1
    for variable in reversed(variables):
        digits.append(weight * variable)
        weight *= variable.domain.high - variable.domain.low + 1
        if weight > LARGEST:
            raise InputError("a lex objective with over 2**62 combinations is not supported")
    return Sum(*digits)
