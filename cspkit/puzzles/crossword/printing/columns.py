"""Setting clues in columns, for PDF and SVG. Lengths are in the unit of the type size."""

import math
from dataclasses import dataclass

from cspkit.drawing.text import Measure, wrap
from cspkit.puzzles.crossword.printing.wording import Section

LEADING, GUTTER = 1.3, 1.4  # times the type size

Piece = tuple[float, float, str, bool]  # left edge, baseline, text, and whether it is bold


@dataclass(frozen=True)
class Block:
    """What stays together: a clue, with its heading if it is the first."""

    pieces: list[Piece]
    height: float
    opens: bool


@dataclass(frozen=True)
class Columns:
    pages: list[list[Piece]]
    height: float  # of the last page's longest column


def flow(
    sections: list[Section],
    width: float,
    size: float,
    measure: Measure,
    first: float = math.inf,
    later: float = math.inf,
) -> Columns:
    """Columns of even length, with room for `first` on the first page and `later` on the others."""
    items = [item for _, items in sections for item in items]
    if not items:
        return Columns([[]], 0)
    indent = max(len(item.label) for item in items) * 0.56 * size
    indent += 0.5 * size * bool(indent)
    # As many columns as leave nearly every clue on one or two lines.
    widths = sorted(measure(item.text) for item in items)
    needed = max(6, widths[-1] if widths[-1] < 17 else min(17, widths[len(widths) * 3 // 4] + 2))
    if len(items) > 50 and widths[-1] >= 17:  # a full grid's clues, set as a newspaper does
        needed = min(needed, 10.5)
    needed = max([needed, *(measure(item.text) for item in items if not item.label)])  # whole words
    count = max(
        1, min(6, int((width + GUTTER * size) / ((needed + GUTTER) * size + indent + 0.01)))
    )
    paired = len(sections) == 2 and len(items) <= 30 and bool(indent)
    count = 2 if paired else count
    pitch = (width + GUTTER * size) / count
    blocks = _blocks(sections, pitch - GUTTER * size, indent, size, measure)
    if paired:  # Across on the left and Down on the right, as a short puzzle has them
        stacks = [blocks[: len(sections[0][1])], blocks[len(sections[0][1]) :]]
        if max(_height(stack, size) for stack in stacks) <= first:
            return Columns([_set(stacks, pitch, size)], max(_height(s, size) for s in stacks))
    pages: list[list[Piece]] = []
    room = first
    while True:
        height = min(room, max(_height(blocks, size) / count, size))
        stacks, rest = _stack(blocks, count, height, size)
        while rest and height < room:
            height = min(room, height * 1.01 + size / 2)
            stacks, rest = _stack(blocks, count, height, size)
        if pages and not any(stacks):  # one clue is longer than a column: let it break
            rest = [*_split(rest[0], size), *rest[1:]]
        else:
            pages.append(_set(stacks, pitch, size))
        if not rest:
            return Columns(pages, max(_height(stack, size) for stack in stacks))
        blocks, room = rest, later


def _blocks(
    sections: list[Section], width: float, indent: float, size: float, measure: Measure
) -> list[Block]:
    blocks = []
    for heading, items in sections:
        for at, item in enumerate(items):
            opens = bool(heading) and not at
            pieces = [(0.0, size, heading, True)] * opens
            y = size + 1.6 * size * opens
            if item.label:
                pieces.append((indent - (0.5 + 0.56 * len(item.label)) * size, y, item.label, True))
            for line in wrap(item.text, (width - indent) / size, measure) or [""]:
                pieces.append((indent, y, line, False))
                y += LEADING * size
            blocks.append(Block(pieces, y - 0.8 * size, opens))
    return blocks


def _split(block: Block, size: float) -> list[Block]:
    lines: dict[float, list[Piece]] = {}
    for x, y, text, bold in block.pieces:
        lines.setdefault(y, []).append((x, size, text, bold))
    return [Block(pieces, LEADING * size, False) for pieces in lines.values()]


def _gap(block: Block, size: float) -> float:
    """The space above a block that is not at the top of its column."""
    return 0.7 * size * block.opens


def _height(stack: list[Block], size: float) -> float:
    return sum(block.height for block in stack) + sum(_gap(block, size) for block in stack[1:])


def _stack(
    blocks: list[Block], count: int, height: float, size: float
) -> tuple[list[list[Block]], list[Block]]:
    """Fill so many columns of a height, and give them and the blocks left over."""
    stacks: list[list[Block]] = [[] for _ in range(count)]
    at = 0
    for stack in stacks:
        used = 0.0
        while at < len(blocks):
            used += blocks[at].height + _gap(blocks[at], size) * bool(stack)
            if used > height:
                break
            stack.append(blocks[at])
            at += 1
    return stacks, blocks[at:]


def _set(stacks: list[list[Block]], pitch: float, size: float) -> list[Piece]:
    pieces = []
    for column, stack in enumerate(stacks):
        top = 0.0
        for at, block in enumerate(stack):
            top += _gap(block, size) * bool(at)
            pieces += [(column * pitch + x, top + y, *rest) for x, y, *rest in block.pieces]
            top += block.height
    return pieces  # type: ignore[return-value]
