"""The animation's pictures: plainer versions of the player's boards, graph and matrix."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from cspkit.drawing.board import Board
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import INK, PAPER
from cspkit.model.display import shortened
from cspkit.teach.playback.board_detection import NO_CELL
from cspkit.teach.playback.graph_layout import SWATCHES
from cspkit.teach.playback.layers import CELL, LOW, shapes_of
from cspkit.teach.playback.node_summaries import Record
from cspkit.teach.slides.state_at_step import Moment

SOFT, FAINT, WASH = "#566273", "#b4bcc8", "#e7ebf0"  # these are all the player's colours
CHOSEN, BAD, GOOD, FOCUS = "#0b57b0", "#bb3e03", "#00704f", "#8a5a00"
CHOSEN_WASH, BAD_WASH, GOOD_WASH, FOCUS_WASH = "#e1edfb", "#fde7da", "#d9f3e8", "#ffeeb0"
GONE = "#7b8696"  # a value that was ruled out: quiet, but legible on a projector

HALF_CROWN = [(0, -0.02), (0.13, -0.33), (0.17, 0.02), (0.37, -0.27), (0.27, 0.33)]
CROWN = [*HALF_CROWN, *((-x, y) for x, y in HALF_CROWN[:0:-1])]


def _style(moment: Moment, x: int) -> tuple[str | None, str, float] | None:
    """The fill, outline and weight that show a variable's part in the event."""
    event = moment.event
    own = event.get("variable") == x
    if own and "scores" in event:
        return FOCUS_WASH, FOCUS, 4
    if x in event.get("conflicted", ()) or (own and event.get("outcome")):
        return BAD_WASH, BAD, 4
    if own:
        return FOCUS_WASH, FOCUS, 4
    return (None, FOCUS, 2) if x in event.get("others", ()) else None


def picture_of(moment: Moment) -> Scene:
    kind = "cover" if "cover" in moment.script else (moment.script["board"] or {}).get("kind")
    drawings = {"cover": _matrix, "queens": _queens, "grid": _grid, "crossword": _crossword}
    return (drawings | {"drawn": _drawn}).get(kind or "", _graph)(moment)


def _struck(scene: Scene, x: float, y: float, size: float, words: str, colour: str) -> None:
    scene.text(x, y, size, words, colour)
    reach = size * 0.32 * (len(words) + 0.5)
    scene.path([(x - reach, y + size / 3), (x + reach, y - size / 3)], colour, size / 9)


def _board(
    rows: int, columns: int, left: Iterable[object], top: Iterable[object], size: float = 0.3
) -> Board:
    """With any labels at the left of its rows and on top of its columns."""
    board = Board(rows, columns, margin=0.5, unit=CELL)
    for place, label in enumerate(left):
        board.text(-0.15, place + 0.5, size, str(label)[:8], SOFT, align=1)
    for place, label in enumerate(top):
        board.text(place + 0.5, -0.26, size, str(label)[:5], SOFT)
    return board


def _queens(moment: Moment) -> Board:
    n, event = len(variables := moment.script["variables"]), moment.event
    left, top = ([each["name"] for each in variables], moment.labels(0)) if n <= 24 else ((), ())
    board = _board(n, n, left, top, (12 + n) / CELL)
    board.fill([cell for cell in (board.cells if n <= 64 else ()) if sum(cell) % 2], WASH)
    board.box(0, 0, n, n, None, SOFT, 0.02)
    local = moment.script["history"] == "conflicts"
    for row in range(n):
        if (style := _style(moment, row)) and (not local or row == event.get("variable")):
            board.box(0, row, n, 1, style[0] if local else None, style[1], style[2] / CELL)
    attackers = [(row, moment.assigned[row]) for row in event.get("conflicted", ())]
    for (i, a), (j, b) in combinations(attackers, 2):
        if abs(a - b) in (0, abs(i - j)):
            board.line((i, a), (j, b), colour=BAD, width=0.05)
    for row in range(n):
        for column in moment.remaining(row) if n <= 64 or row in moment.assigned else ():
            if row not in moment.assigned:
                board.box(column + 0.4, row + 0.4, 0.2, 0.2, SOFT, radius=0.1)
                continue
            if attacked := row in event.get("conflicted", ()):
                board.box(column + 0.02, row + 0.02, 0.96, 0.96, None, BAD, 0.05)
            colour = BAD if attacked else GOOD if moment.solved else CHOSEN
            board.polygon([(column + 0.5 + x, row + 0.5 + y) for x, y in CROWN], colour)
        for column in moment.leaving(row):
            board.write((row, column), "×", BAD, 0.9)
    for column, count in event.get("scores", ()) if n <= 40 else ():
        if column == moment.assigned[row := event["variable"]]:
            board.circle(corner := (row + 0.27, column + 0.31), radius=0.21)
            board.write(corner, count, size=0.32)
        else:
            board.write((row, column), count, size=0.5)
    return board


def _grid(moment: Moment) -> Board:
    grid = moment.script["board"]
    board = _board(len(cells := grid["cells"]), len(cells[0]), grid["rows"], grid["columns"])
    board.grid(FAINT)
    regions = defaultdict(list)
    for row, column in board.cells:
        regions[grid["regions"][row][column] if grid["regions"] else 0].append((row, column))
        if (x := cells[row][column]) == NO_CELL:
            board.fill([(row, column)])
            continue
        if style := _style(moment, x):
            board.box(column, row, 1, 1, *style[:2], style[2] / CELL)
        _cell(board, moment, x, row, column)
    board.borders(regions.values(), width=0.05)
    return board


def _cell(board: Board, moment: Moment, x: int, row: int, column: int) -> None:
    labels, remaining, leaving = moment.labels(x), moment.remaining(x), moment.leaving(x)
    if len(remaining) == 1 and not leaving:
        colour = INK if x in moment.script["givens"] else CHOSEN if x in moment.assigned else SOFT
        board.write((row, column), labels[remaining[0]][:8], colour)
    elif len(labels) > 16 or any(len(label) > 2 for label in labels):
        board.write((row, column), f"{len(remaining)} left", SOFT, 0.24)
    else:
        across = math.ceil(math.sqrt(len(labels)))
        for value in [*remaining, *leaving]:
            pitch, (down, along) = 0.87 / across, divmod(value, across)
            place = column + 0.065 + (along + 0.5) * pitch, row + 0.065 + (down + 0.5) * pitch
            draw, colour = (_struck, BAD) if value in leaving else (Scene.text, SOFT)
            draw(board, *place, 0.8 * pitch, labels[value], colour)


def _drawn(moment: Moment) -> Board:
    drawn = moment.script["board"]
    board = Board(0, 0, unit=CELL)
    board.left, board.top, board.width, board.height = (each / CELL for each in drawn["box"])
    left = [moment.remaining(x) for x in range(len(moment.script["variables"]))]
    for when, shapes in drawn["layers"]:
        if all(left[x] == [value] for x, value in when):
            board.add(*(shape.moved(0, 0, 1 / CELL) for shape in shapes_of(shapes)))
    for x, *place in drawn["spots"]:
        column, row, wide, high = (each / CELL for each in place)
        if style := _style(moment, x) or (moment.leaving(x) and (None, FOCUS, 2)):
            board.box(column, row, wide, high, None, style[1], style[2] / CELL, 0.1)
        if x in drawn["open"] and len(left[x]) > 1:
            side = LOW if drawn.get("low") else 1
            _cell(marks := Board(1, 1, margin=0), moment, x, 0, 0)
            board.add(*marks.flattened(column + (1 - side) / 2, row + 1 - side, side))
    return board


def _crossword(moment: Moment) -> Board:
    grid = moment.script["board"]
    slots, (rows, columns), (top, left) = grid["slots"], grid["size"], grid.get("origin", (0, 0))
    axes = (range(top, top + rows), range(left, left + columns)) if "origin" in grid else ((), ())
    board = _board(rows, columns, *axes)
    board.fill(set(board.cells) - {(row, column) for slot in slots for row, column in slot})
    board.grid(SOFT)
    written: defaultdict[tuple[int, int], dict[str, None]] = defaultdict(dict)
    certain = {}
    for x, slot in enumerate(slots):
        words = [moment.labels(x)[value] for value in moment.remaining(x)]
        for along, (row, column) in enumerate(slot):
            if x in moment.assigned:
                written[row, column][words[0][along]] = None
            elif len({word[along] for word in words}) == 1:
                certain[row, column] = words[0][along]
        (top, left), (bottom, right) = slot[0], slot[-1]
        if style := _style(moment, x):
            size = right - left + 0.9, bottom - top + 0.9
            board.box(left + 0.05, top + 0.05, *size, None, style[1], style[2] / CELL)
        if "numbers" in grid:
            board.text(left + 0.13, top + 0.23, 0.22, str(grid["numbers"][x]), align=0)
    for cell in certain.keys() | written.keys():
        colour = (SOFT, CHOSEN, BAD)[min(len(written[cell]), 2)]
        board.write(cell, "/".join(written[cell]) or certain[cell], colour, 0.57)
    return board


def _graph(moment: Moment) -> Scene:
    graph, event = moment.script["graphs"][0], moment.event
    scene = Scene(*graph["size"])
    centres = [(shape["x"], shape["y"]) for shape in graph["cards"] + graph["hubs"]]
    current = {event.get("variable"), *event.get("others", ()), *event.get("conflicted", ())}
    for a, b in graph["edges"]:
        lit = "relation" in event and {a, b} <= current
        way = [centres[a], *graph["bends"].get(f"{a},{b}", ()), centres[b]]
        scene.path(way, FOCUS if lit else GONE, 5 if lit else 2)
    for hub in graph["hubs"]:
        scene.box(hub["x"] - hub["width"] / 2, hub["y"] - 14, hub["width"], 28, WASH, SOFT)
        name = shortened(moment.script["relations"][hub["relation"]], 16)
        scene.text(hub["x"], hub["y"], 13, name, SOFT)
    for x, card in enumerate(graph["cards"]):
        _card(scene, moment, x, card)
    return scene


def _card(scene: Scene, moment: Moment, x: int, card: Record) -> None:
    left, top = card["x"] - card["width"] / 2, card["y"] - card["height"] / 2
    labels, remaining = moment.labels(x), moment.remaining(x)
    fill, outline, weight = _style(moment, x) or (None, SOFT, 1.5)
    fill = fill or (CHOSEN_WASH if x in moment.assigned else PAPER)
    scene.box(left, top, card["width"], card["height"], fill, outline, weight, 9)
    scene.text(card["x"], top + 18, 19, shortened(moment.script["variables"][x]["name"], 18))
    if not card["columns"]:
        words = labels[remaining[0]][:12] if len(remaining) == 1 else f"{len(remaining):,} left"
        scene.text(card["x"], top + 45, 16, words)
        return
    for value, label in enumerate(labels):
        row, column = divmod(value, card["columns"])
        middle = card["x"] + (column + 0.5 - card["columns"] / 2) * card["chip"]
        place = middle, top + 46 + 28 * row, 16, label[: 1 if card["initials"] else 12]
        if moment.assigned.get(x) == value:
            colour, ink = SWATCHES.get(label, (CHOSEN, PAPER))
            scene.box(middle - card["chip"] / 2, place[1] - 12, card["chip"], 25, colour, radius=5)
            scene.text(*place, ink)
        elif value in remaining:
            scene.text(*place)
        else:
            _struck(scene, *place, BAD if value in moment.leaving(x) else GONE)


def _row_colour(moment: Moment, option: int, chosen: list[int]) -> str:
    """Chosen, to be tried, being struck, gone, or still there."""
    event, hidden_by = moment.event, moment.hidden.get(option)
    if option in chosen:
        return GOOD if moment.solved else CHOSEN
    if hidden_by in event.get("striking", ()):
        return BAD
    columns = (
        moment.script["cover"]["options"][option]["uses"] if hidden_by is None else [hidden_by]
    )
    if event.get("offered") in columns:
        return FOCUS
    return FAINT if moment.solved or hidden_by is not None else INK


def _matrix(moment: Moment) -> Scene:
    items, options = moment.script["cover"]["items"], moment.script["cover"]["options"]
    event, pitch, chosen = moment.event, 44, moment.chosen
    colours = [_row_colour(moment, option, chosen) for option in range(len(options))]
    rows, columns = list(range(len(options))), list(range(len(items)))
    if not moment.script["inPlace"]:
        newest = chosen if moment.solved else chosen[-1:]
        left = [row for colour in (BAD, FOCUS, INK) for row in rows if colours[row] == colour]
        rows = sorted([*newest, *left][:30])
        kept = {event.get("item"), *(item for row in newest for item in options[row]["uses"])}
        columns = [item for item in columns if item not in moment.covered or item in kept][:120]
    wide, high = max(len(columns), min(len(items), 16)), max(len(rows), min(len(options), 12))
    scene = Scene((wide + 2) * pitch, (high + 1) * pitch)
    for column, item in enumerate(columns, 2):
        if item in event.get("items", [event.get("item")]):
            style = (BAD_WASH, BAD) if "items" in event else (FOCUS_WASH, FOCUS)
            scene.box(column * pitch, 0, pitch, (len(rows) + 1) * pitch, *style, 2, 6)
        heading = (column + 0.5) * pitch, pitch / 2, 18 if len(items[item]) < 4 else 12
        if item in moment.covered and not moment.solved:
            _struck(scene, *heading, items[item][:6], GONE)
        else:
            scene.text(*heading, items[item][:6])
    for row, option in enumerate(rows, 1):
        y, colour = (row + 0.5) * pitch, colours[option]
        if colour == BAD:
            scene.path([(2 * pitch, y), ((len(columns) + 2) * pitch, y)], BAD, 2)
        if option in chosen:
            fill = GOOD_WASH if moment.solved else None
            scene.box(0, y - 19, (len(columns) + 2) * pitch, 38, fill, colour, 2, 6)
        scene.text(1.7 * pitch, y, 18, options[option]["name"][:7], colour, 1)
        for column, item in enumerate(columns, 2):
            reach = 13 if item in options[option]["uses"] else 2
            x = (column + 0.5) * pitch
            scene.box(x - reach, y - reach, 2 * reach, 2 * reach, colour if reach > 2 else FAINT)
    return scene
