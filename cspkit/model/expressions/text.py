"""Writing an expression out as it would be typed."""

from collections import Counter
from typing import Any

from cspkit.model.walk import bottom_up

LONGEST = 200_000  # shared subexpressions could make a text exponentially long
TIGHTEST = 9  # the binding of a name or a call, which never needs brackets


def written_out(root: Any) -> str:
    nodes = list(bottom_up(root))
    uses = Counter(operand for node in nodes for operand in node.operands)
    texts: dict[Any, str] = {}
    for node in nodes:
        parts = []
        for operand in node.operands:
            uses[operand] -= 1  # a deep tree's texts, all kept, would take quadratic memory
            text = texts[operand] if uses[operand] else texts.pop(operand)
            parts.append(f"({text})" if operand._binding <= node._binding < TIGHTEST else text)
        text = node._describe(*parts)
        texts[node] = text if len(text) <= LONGEST else f"{text[:200]} ... {text[-200:]}"
    return texts[root]


def abridged(expression: object) -> str:
    """Short enough for a line of a report."""
    text = repr(expression)
    return text if len(text) <= 120 else f"{text[:80]} ... {text[-35:]}"
