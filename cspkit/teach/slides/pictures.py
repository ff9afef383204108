"""The animation's pictures: plainer versions of the player's boards, graph and matrix."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, product

from cspkit.teach.playback.board_detection import NO_CELL
from cspkit.teach.playback.graph_layout import SWATCHES
from cspkit.teach.playback.node_summaries import Record
from cspkit.teach.slides import canvas as paint
from cspkit.teach.slides.canvas import BAD, CHOSEN, FAINT, FOCUS, GOOD, INK, SOFT, Canvas
from cspkit.teach.slides.state_at_step import Moment

CELL = 60
CROWN = [
    (-16, 20),
    (-22, -16),
    (-10, 1),
    (-8, -20),
    (0, -1),
    (8, -20),
    (10, 1),
    (22, -16),
    (16, 20),
]


def _style(moment: Moment, x: int) -> tuple[str | None, str, float] | None:
    """The fill, outline and weight that show a variable's part in the event."""
    event = moment.event
    own = event.get("variable") == x
    if own and "scores" in event:
        return paint.FOCUS_WASH, FOCUS, 4
    if x in event.get("conflicted", ()) or (own and event.get("outcome")):
        return paint.BAD_WASH, BAD, 4
    if own:
        return paint.FOCUS_WASH, FOCUS, 4
    return (None, FOCUS, 2) if x in event.get("others", ()) else None


def draw_picture(canvas: Canvas, moment: Moment) -> None:
    kind = "cover" if "cover" in moment.script else (moment.script["board"] or {}).get("kind")
    drawings = {"cover": _matrix, "queens": _queens, "grid": _grid, "crossword": _crossword}
    drawings.get(kind or "", _graph)(canvas, moment)


def _queens(canvas: Canvas, moment: Moment) -> None:
    n = len(moment.script["variables"])
    labelled = n <= 24
    canvas.fit(n * CELL, n * CELL, margin=CELL / 2 * labelled)
    for place, variable in enumerate(moment.script["variables"] if labelled else ()):
        middle = (place + 0.5) * CELL
        canvas.text(-9, middle, 12 + n, variable["name"][:8], SOFT, "rm")
        canvas.text(middle, -CELL / 4, 12 + n, moment.labels(0)[place][:5], SOFT)
    for row, column in product(range(n if n <= 64 else 0), repeat=2):
        if (row + column) % 2:
            canvas.box(column * CELL, row * CELL, CELL, CELL, paint.WASH)
    canvas.box(0, 0, n * CELL, n * CELL, None, SOFT)
    event, local = moment.event, moment.script["history"] == "conflicts"
    for row in range(n):
        if (style := _style(moment, row)) and (not local or row == event.get("variable")):
            canvas.box(0, row * CELL, n * CELL, CELL, style[0] if local else None, *style[1:])
    attackers = [(moment.assigned[row], row) for row in event.get("conflicted", ())]
    for (a, i), (b, j) in combinations(attackers, 2):
        if abs(a - b) in (0, abs(i - j)):
            canvas.line([((c + 0.5) * CELL, (r + 0.5) * CELL) for c, r in ((a, i), (b, j))], BAD, 3)
    for row in range(n):
        y = (row + 0.5) * CELL
        for column in moment.remaining(row) if n <= 64 or row in moment.assigned else ():
            x = (column + 0.5) * CELL
            if row not in moment.assigned:
                canvas.box(x - 6, y - 6, 12, 12, SOFT, radius=6)
                continue
            if attacked := row in moment.event.get("conflicted", ()):
                canvas.box(x - 29, y - 29, 58, 58, None, BAD, 3)
            colour = BAD if attacked else GOOD if moment.solved else CHOSEN
            canvas.polygon([(x + dx, y + dy) for dx, dy in CROWN], colour)
        for column in moment.leaving(row):
            canvas.text((column + 0.5) * CELL, y, 44, "×", BAD)
    for column, count in event.get("scores", ()) if n <= 40 else ():
        x, y = (column + 0.5) * CELL, (event["variable"] + 0.5) * CELL
        if column == moment.assigned[event["variable"]]:
            canvas.box(x + 6, y + 3, 26, 26, "white", SOFT, radius=13)
            canvas.text(x + 19, y + 16, 19, str(count))
        else:
            canvas.text(x, y, 30, str(count))


def _axes(canvas: Canvas, rows: Iterable[object], columns: Iterable[object]) -> None:
    for place, label in enumerate(rows):
        canvas.text(-16, (place + 0.5) * CELL, 18, str(label), SOFT)
    for place, label in enumerate(columns):
        canvas.text((place + 0.5) * CELL, -16, 18, str(label), SOFT)


def _grid(canvas: Canvas, moment: Moment) -> None:
    cells, regions = moment.script["board"]["cells"], moment.script["board"]["regions"]
    canvas.fit(len(cells[0]) * CELL, len(cells) * CELL, margin=CELL / 2)
    _axes(canvas, moment.script["board"]["rows"], moment.script["board"]["columns"])
    places = list(product(range(len(cells)), range(len(cells[0]))))
    for row, column in places:
        x, left, top = cells[row][column], column * CELL, row * CELL
        style = (INK, INK, 1) if x == NO_CELL else _style(moment, x) or (None, FAINT, 1)
        canvas.box(left, top, CELL, CELL, *style)
        if x != NO_CELL:
            _cell(canvas, moment, x, left, top)
    for row, column in places if regions else ():
        left, top = column * CELL, row * CELL
        if regions[row][column] != regions[row][column - 1]:
            canvas.line([(left, top), (left, top + CELL)], INK, 3)
        if regions[row][column] != regions[row - 1][column]:
            canvas.line([(left, top), (left + CELL, top)], INK, 3)
    canvas.box(-1, -1, len(cells[0]) * CELL + 2, len(cells) * CELL + 2, None, INK, 3)


def _cell(canvas: Canvas, moment: Moment, x: int, left: int, top: int) -> None:
    labels, remaining, leaving = moment.labels(x), moment.remaining(x), moment.leaving(x)
    if len(remaining) == 1 and not leaving:
        colour = INK if x in moment.script["givens"] else CHOSEN if x in moment.assigned else SOFT
        label = labels[remaining[0]][:8] or " "
        canvas.text(left + CELL / 2, top + CELL / 2, min(36, 80 / len(label)), label, colour)
    elif len(labels) > 16 or any(len(label) > 2 for label in labels):
        canvas.text(left + CELL / 2, top + CELL / 2, 14, f"{len(remaining)} left", SOFT)
    else:
        across = math.ceil(math.sqrt(len(labels)))
        for value in [*remaining, *leaving]:
            pitch, (row, column) = (CELL - 8) / across, divmod(value, across)
            place = left + 4 + (column + 0.5) * pitch, top + 4 + (row + 0.5) * pitch
            draw, colour = (canvas.struck, BAD) if value in leaving else (canvas.text, SOFT)
            draw(*place, 0.8 * pitch, labels[value], colour)


def _crossword(canvas: Canvas, moment: Moment) -> None:
    board = moment.script["board"]
    slots, (rows, columns) = board["slots"], board["size"]
    canvas.fit(columns * CELL, rows * CELL, margin=CELL / 2)
    canvas.box(0, 0, columns * CELL, rows * CELL, INK)
    if "origin" in board:
        top, left = board["origin"]
        _axes(canvas, range(top, top + rows), range(left, left + columns))
    written: defaultdict[tuple[int, int], dict[str, None]] = defaultdict(dict)
    certain = {}
    for x, slot in enumerate(slots):
        words = [moment.labels(x)[value] for value in moment.remaining(x)]
        for along, (row, column) in enumerate(slot):
            canvas.box(column * CELL, row * CELL, CELL, CELL, "white", SOFT)
            if x in moment.assigned:
                written[row, column][words[0][along]] = None
            elif len({word[along] for word in words}) == 1:
                certain[row, column] = words[0][along]
    for x, slot in enumerate(slots):
        (top, left), (bottom, right) = slot[0], slot[-1]
        if style := _style(moment, x):
            size = (right - left + 1) * CELL - 6, (bottom - top + 1) * CELL - 6
            canvas.box(left * CELL + 3, top * CELL + 3, *size, None, *style[1:])
        if "numbers" in board:
            canvas.text(left * CELL + 8, top * CELL + 14, 13, str(board["numbers"][x]), INK, "lm")
    for row, column in certain.keys() | written.keys():
        letters = "/".join(written[row, column])
        look = (22, letters, BAD) if len(written[row, column]) > 1 else (34, letters, CHOSEN)
        look = look if letters else (34, certain[row, column], SOFT)
        canvas.text((column + 0.5) * CELL, (row + 0.5) * CELL, *look)


def _graph(canvas: Canvas, moment: Moment) -> None:
    graph, event = moment.script["graphs"][0], moment.event
    canvas.fit(*graph["size"])
    centres = [(shape["x"], shape["y"]) for shape in graph["cards"] + graph["hubs"]]
    current = {event.get("variable"), *event.get("others", ()), *event.get("conflicted", ())}
    for a, b in graph["edges"]:
        lit = "relation" in event and {a, b} <= current
        way = [centres[a], *graph["bends"].get(f"{a},{b}", ()), centres[b]]
        canvas.line(way, FOCUS if lit else paint.GONE, 5 if lit else 2)
    for hub in graph["hubs"]:
        canvas.box(hub["x"] - hub["width"] / 2, hub["y"] - 14, hub["width"], 28, paint.WASH, SOFT)
        canvas.text(hub["x"], hub["y"], 13, moment.script["relations"][hub["relation"]][:16], SOFT)
    for x, card in enumerate(graph["cards"]):
        _card(canvas, moment, x, card)


def _card(canvas: Canvas, moment: Moment, x: int, card: Record) -> None:
    left, top = card["x"] - card["width"] / 2, card["y"] - card["height"] / 2
    labels, remaining = moment.labels(x), moment.remaining(x)
    fill, outline, weight = _style(moment, x) or (None, SOFT, 1.5)
    fill = fill or (paint.CHOSEN_WASH if x in moment.assigned else "white")
    canvas.box(left, top, card["width"], card["height"], fill, outline, weight, 9)
    canvas.text(card["x"], top + 18, 19, moment.script["variables"][x]["name"][:18])
    if not card["columns"]:
        words = labels[remaining[0]][:12] if len(remaining) == 1 else f"{len(remaining):,} left"
        canvas.text(card["x"], top + 45, 16, words)
        return
    for value, label in enumerate(labels):
        row, column = divmod(value, card["columns"])
        middle = card["x"] + (column + 0.5 - card["columns"] / 2) * card["chip"]
        place = middle, top + 46 + 28 * row, 16, label[: 1 if card["initials"] else 12]
        if moment.assigned.get(x) == value:
            colour, ink = SWATCHES.get(label, (CHOSEN, "white"))
            canvas.box(middle - card["chip"] / 2, place[1] - 12, card["chip"], 25, colour, radius=5)
            canvas.text(*place, ink)
        elif value in remaining:
            canvas.text(*place)
        else:
            canvas.struck(*place, BAD if value in moment.leaving(x) else paint.GONE)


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


def _matrix(canvas: Canvas, moment: Moment) -> None:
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
    canvas.fit((wide + 2) * pitch, (high + 1) * pitch)
    for column, item in enumerate(columns, 2):
        if item in event.get("items", [event.get("item")]):
            style = (paint.BAD_WASH, BAD) if "items" in event else (paint.FOCUS_WASH, FOCUS)
            canvas.box(column * pitch, 0, pitch, (len(rows) + 1) * pitch, *style, 2, 6)
        heading = (column + 0.5) * pitch, pitch / 2, 18 if len(items[item]) < 4 else 12
        if item in moment.covered and not moment.solved:
            canvas.struck(*heading, items[item][:6], paint.GONE)
        else:
            canvas.text(*heading, items[item][:6])
    for row, option in enumerate(rows, 1):
        y, colour = (row + 0.5) * pitch, colours[option]
        if colour == BAD:
            canvas.line([(2 * pitch, y), ((len(columns) + 2) * pitch, y)], BAD)
        if option in chosen:
            fill = paint.GOOD_WASH if moment.solved else None
            canvas.box(0, y - 19, (len(columns) + 2) * pitch, 38, fill, colour, 2, 6)
        canvas.text(1.7 * pitch, y, 18, options[option]["name"][:7], colour, "rm")
        for column, item in enumerate(columns, 2):
            reach = 13 if item in options[option]["uses"] else 2
            x = (column + 0.5) * pitch
            canvas.box(x - reach, y - reach, 2 * reach, 2 * reach, colour if reach > 2 else FAINT)
