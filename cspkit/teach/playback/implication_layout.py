"""Where the facts of an implication graph go: in columns, with the conflict on the right.

All that is resolved away lies to the right of one upright line, and the rest to its left, so that
line is the cut. An edge that passes a column has a place of its own there, and runs under no fact.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from cspkit.backends.textbook.learning_events import Implication
from cspkit.drawing.text import estimate, wrap
from cspkit.teach.playback.node_summaries import Record

FACT, CAUSE = 24, 16  # sizes of text
WIDEST = 190  # of a line of text
ACROSS, TOP = 50, 40  # between columns; above them, for the cut's name
LOOSE, TIGHT = 44, 17  # between facts, if there is height to spare or not
ROOM = 1250, 560  # a larger graph is drawn without what lies between the decision and the cut

Slot = tuple[int, int]  # a fact, and a column that it or its edges are in, from the right
Because = Mapping[int, Sequence[int]]


def lay_out_implications(
    graph: Sequence[Implication], resolved: Collection[int], worded: Callable[[object], str]
) -> Record:
    """`resolved` are the places of the facts that the analysis replaces."""
    beyond = {*resolved, len(graph) - 1}
    boxes = [_box(fact, graph[-1].level, worded) for fact in graph]
    whole = _drawing(boxes, dict(enumerate(fact.because for fact in graph)), beyond)
    if all(length <= most for length, most in zip(whole["size"], ROOM, strict=True)):
        return whole
    near = {reason: () for place in beyond for reason in graph[place].because}
    because: dict[int, Sequence[int]] = {**near, **{at: graph[at].because for at in beyond}}
    uip, level = max(because.keys() - beyond), graph[-1].level
    decision = next((at for at, f in enumerate(graph) if not f.cause and f.level == level), uip)
    if decision not in because:
        because |= {decision: (), uip: (decision,)}
        return {**_drawing(boxes, because, beyond), "abridged": [decision, uip]}
    return _drawing(boxes, because, beyond)


def _box(fact: Implication, level: int, worded: Callable[[object], str]) -> Record:
    """A fact of an earlier level is not followed back, so its cause is not named."""

    def lines(text: str, size: float) -> list[str]:
        found = wrap(text, WIDEST / size, estimate)
        return found if len(found) <= 2 else [found[0], found[1] + "…"]

    cause = "decision" if fact.cause is None else worded(fact.cause) * (fact.level == level)
    if CAUSE * estimate(cause) > WIDEST:  # one pair of an all-different goes by the whole's name
        cause = cause.partition(": ")[0]
    said, why = lines(worded(fact), FACT), lines(cause, CAUSE) if cause else []
    widths = [FACT * estimate(line) for line in said] + [CAUSE * estimate(line) for line in why]
    return {
        "fact": said,
        "cause": why,
        "level": fact.level,
        "decision": fact.cause is None,
        "width": round(max(widths) + 26),
        "height": round(1.15 * (FACT * len(said) + CAUSE * len(why)) + 14),
    }


def _drawing(boxes: Sequence[Record], because: Because, beyond: Collection[int]) -> Record:
    column = _columns(because, beyond)
    edges = [(reason, place) for place in sorted(because) for reason in because[place]]
    ways = [[*((a, k) for k in range(column[a], column[b], -1)), (b, column[b])] for a, b in edges]
    heights = {slot: 0 for way in ways for slot in way}
    heights |= {(place, column[place]): boxes[place]["height"] for place in because}
    tallest = max(Counter(k for _, k in heights).values())
    links = {link for way in ways for link in pairwise(way)}
    y = _rows(heights, links, LOOSE if tallest <= 3 else TIGHT)
    top = min(y[slot] - height / 2 for slot, height in heights.items()) - TOP
    widths = [0] * (max(column.values()) + 1)
    for place in because:
        widths[column[place]] = max(widths[column[place]], boxes[place]["width"])
    left = [sum(widths[k + 1 :]) + ACROSS * len(widths[k + 1 :]) + 8 for k in range(len(widths))]

    def points(way: Sequence[Slot]) -> list[list[int]]:
        """Edges reach a fact at different heights, so that their heads stay apart."""
        (b, end), reach = way[-1], boxes[way[-1][0]]["height"] / 2 - 8
        sides = [(left[k] + side * widths[k], y[a, k]) for a, k in way[:-1] for side in (0, 1)]
        entry = y[b, end] + max(-reach, min(reach, (y[way[-2]] - y[b, end]) / 5))
        return [[round(x), round(at - top)] for x, at in [*sides[1:], (left[end], entry)]]

    facts: list[Any] = [None] * len(boxes)
    for place, k in column.items():
        at = {"x": left[k], "y": round(y[place, k] - top - boxes[place]["height"] / 2)}
        facts[place] = boxes[place] | at | {"width": widths[k], "beyond": place in beyond}
    bottom = max(y[slot] + height / 2 for slot, height in heights.items())
    return {
        "facts": facts,
        "edges": [[a, b, points(way)] for (a, b), way in zip(edges, ways, strict=True)],
        "cut": left[max(column[place] for place in beyond)] - 0.6 * ACROSS,
        "size": [left[0] + widths[0] + 22, round(bottom - top + 16)],
    }


def _columns(because: Because, beyond: Collection[int]) -> dict[int, int]:
    """Each fact is as far to the right as its edges and the cut allow."""
    column = dict.fromkeys(because, 0)
    for side in sorted(beyond), sorted(because.keys() - set(beyond)):
        first = 0 if side[-1] in beyond else 1 + max(column[place] for place in beyond)
        for place in reversed(side):
            column[place] = max(column[place], first)
            for reason in because[place]:
                column[reason] = max(column[reason], column[place] + 1)
    return column


def _rows(
    heights: Mapping[Slot, int], links: Collection[tuple[Slot, Slot]], gap: int
) -> dict[Slot, float]:
    """Sweep to and fro, drawing each slot towards its neighbours in the column just placed."""
    columns, neighbours = defaultdict(list), defaultdict(list)
    for slot in sorted(heights):
        columns[slot[1]].append(slot)
    for a, b in sorted(links):
        neighbours[a, b[1]].append(b)
        neighbours[b, a[1]].append(a)
    y = dict.fromkeys(heights, 0.0)
    for step in 1, -1, 1, -1, 1:
        for k in sorted(columns)[::step]:
            near = {slot: neighbours[slot, k - step] or [slot] for slot in columns[k]}
            wanted = {slot: fmean(y[other] for other in near[slot]) for slot in columns[k]}
            y |= _stacked(wanted, heights, gap)
    return y


def _stacked(
    wanted: Mapping[Slot, float], heights: Mapping[Slot, int], gap: int
) -> dict[Slot, float]:
    """In order, as near as they can be to where they are wanted: those that touch move as one."""
    offsets, total = dict[Slot, float](), 0.0
    blocks: list[list[Slot]] = []

    def shift(block: list[Slot]) -> float:
        return fmean(wanted[slot] - offsets[slot] for slot in block)

    for slot in sorted(wanted, key=wanted.__getitem__):
        offsets[slot] = total + heights[slot] / 2
        total += heights[slot] + gap
        blocks.append([slot])
        while len(blocks) > 1 and shift(blocks[-2]) > shift(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    return {slot: shift(block) + offsets[slot] for block in blocks for slot in block}
