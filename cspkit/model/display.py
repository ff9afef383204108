"""Wording for messages, and pieces of HTML for notebooks, in which users' text stays text."""

import os
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

import numpy as np

from cspkit.model.expressions import abridged
from cspkit.model.problem import Constraint, Problem

MOST_ROWS = 30  # of a table, and the most rows or columns of an array
MOST_VALUES = 12

_CELL = "text-align:left;padding:0.2em 0.7em"
_SQUARE = "text-align:center;padding:0.2em 0.5em;border:1px solid #8888"


class Markup(str):
    """HTML made here, which a table must not escape again."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def listing(items: Iterable[Any], most: int | None = 6, last: str = "and") -> str:
    """`a, b and c`, cut short if there are more than `most`."""
    listed = list(items)
    if most is not None and len(listed) > most:
        listed[most - 1 :] = [f"{len(listed) - most + 1:,} more"]
    *others, final = map(str, listed or [""])
    return f"{', '.join(others)} {last} {final}" if others else final


def place(constraint: Constraint) -> str:
    """Where it was added. A notebook cell has a made-up file name, which would only confuse."""
    if not constraint.line:
        return ""
    in_cell = "ipykernel_" in constraint.file or constraint.file.startswith("<ipython")
    return f"{'cell' if in_cell else os.path.basename(constraint.file)}, line {constraint.line}"


def block(*parts: str) -> str:
    # These classes stop Jupyter from reading a name with dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(rows: Iterable[Sequence[Any]], count: int, header: Sequence[str] = ()) -> str:
    """The first of the `count` rows, with a note of how many more there are."""

    def line(cells: Sequence[Any], tag: str) -> str:
        texts = (cell if isinstance(cell, Markup) else escape(str(cell)) for cell in cells)
        return (
            "<tr>" + "".join(f'<{tag} style="{_CELL}">{text}</{tag}>' for text in texts) + "</tr>"
        )

    if not count:
        return ""
    head = f"<thead>{line(header, 'th')}</thead>" if header else ""
    body = "".join(line(row, "td") for row in islice(rows, MOST_ROWS))
    more = paragraph(f"… and {count - MOST_ROWS:,} more") if count > MOST_ROWS else ""
    return f'<table style="margin-left:0">{head}<tbody>{body}</tbody></table>{more}'


def values(domain: Sequence[Any]) -> str:
    if isinstance(domain, range) and domain[3:]:
        middle = " … " if domain.step == 1 else f", {domain[1]} … "
        return f"{domain[0]}{middle}{domain[-1]}"
    more = f" … ({len(domain):,} in all)" if len(domain) > MOST_VALUES else ""
    return ", ".join(map(str, domain[:MOST_VALUES])) + more or "(none)"


def value(found: Any) -> Any:
    """A small array as a grid, and a large one abridged."""
    if not isinstance(found, np.ndarray):
        return found
    if found.ndim > 2 or max(found.shape) > MOST_ROWS:
        return Markup(f"<pre>{escape(np.array2string(found, threshold=200))}</pre>")
    rows = (
        "".join(f'<td style="{_SQUARE}">{escape(str(cell))}</td>' for cell in row)
        for row in np.atleast_2d(found)
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return Markup(f'<table style="margin:0;border-collapse:collapse">{body}</table>')


def declaration(problem: Problem) -> str:
    """A model: its variables, constraints and objective."""
    variables = (
        (f"{each.name}{list(each.shape) or ''}", values(each.domain.values))
        for each in problem.blocks
    )
    constraints = ((abridged(each.condition), each.label or "") for each in problem.constraints)
    sizes = counted(problem.size, "variable"), counted(len(problem.constraints), "constraint")
    goal = ""
    if objective := problem.objective:
        text = abridged(objective.expression)
        goal = paragraph(f"{'Maximize' if objective.maximize else 'Minimize'} {text}")
    tables = (
        table(variables, len(problem.blocks), ("variable", "values")),
        table(constraints, len(problem.constraints), ("constraint", "name")),
    )
    beside = "".join(f"<div>{each}</div>" for each in tables)
    return block(
        paragraph("A model with {} and {}".format(*sizes)),
        f'<div style="display:flex;flex-wrap:wrap;gap:0 2em">{beside}</div>',
        goal,
    )
