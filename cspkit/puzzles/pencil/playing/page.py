"""The page: a puzzle's picture, solutions and walk-through, and the scripts that play it."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any

from cspkit.drawing.board import Board
from cspkit.drawing.saving import PAGE_ENDINGS
from cspkit.drawing.shapes import Group, Inset
from cspkit.drawing.web import as_page, as_text, asset, framed, identity
from cspkit.errors import LimitReached
from cspkit.files import FilePath, ending_among, write_file
from cspkit.puzzles.pencil.answers import PEN, Values
from cspkit.puzzles.pencil.grid import Grid
from cspkit.puzzles.pencil.hint import Hint
from cspkit.puzzles.pencil.pieces import Printed, backdrop
from cspkit.puzzles.pencil.playing.places import UNIT, choices_in, described, printed
from cspkit.puzzles.pencil.searching import answers_of
from cspkit.solving.deducing.walkthrough import Walkthrough, budget_of

SCRIPTS = "board.js", "picture.js", "advice.js", "input.js"
MOST_SOLUTIONS = 20
LEAST_CELL = 20  # pixels, below which the board scrolls

CELLS = (
    "Click or tap a cell to change it, and drag to mark several. From the keyboard, move with the "
    "arrow keys, change the cell with Space, and hold Shift to mark as you move."
)
LINES = (
    "Drag to draw, and drag again to change or rub out; or click or tap where a line would go. "
    "From the keyboard, move with the arrow keys, and hold Shift to draw. Space is a click."
)
EMPTY = "The right button, or X, marks a place as empty. You need not mark those."
NUMBERS = (
    "Click or tap a cell, or move to it with the arrow keys, and type its number. "
    "With Notes on (N), the numbers are small reminders, which are never checked."
)
KEYS = "Delete rubs out, Ctrl+Z undoes and Ctrl+Y redoes. C is Check, H is Hint and A is Apply."


@dataclass(frozen=True, repr=False)
class Page:
    """`status` and `unique` are as an `Outcome`'s. `notice` is what the page says of its limits."""

    html: str
    status: str
    unique: bool | None
    complete: bool  # the time limit cut nothing short
    notice: str

    def __repr__(self) -> str:
        return f"<Page: {self.status}, unique={self.unique}>"

    def save(self, path: FilePath) -> None:
        ending_among(path, PAGE_ENDINGS)
        write_file(path, self.html)

    def _repr_html_(self) -> str:
        return framed(self.html, "A puzzle to solve", 560)


def page_of(
    puzzle: Printed,
    title: str | None,
    hints: Callable[..., Walkthrough[Hint]] | None,
    time_limit: float | None,
) -> Page:
    genre, grid, budget = puzzle.genre, puzzle.grid, budget_of(time_limit)
    model, solutions, searched = genre.model(grid), list[Sequence[Values]](), False
    with suppress(LimitReached), closing(answers_of(model, budget, {})) as answers:
        for values in islice(answers, MOST_SOLUTIONS + 1):  # the last shows that there are more
            solutions.append(values)
        searched = True
    walk = hints(time_limit=time_limit) if hints and solutions else None
    walked, grade = walk is None, ""
    if walk is not None:
        with suppress(LimitReached):
            deque(walk, 0)
            grade, walked = walk.grade.level if walk.status == "unique" else "", True
    choices = choices_in(model)
    given = [printed(kind, grid, each) for kind, each in zip(genre.answer, choices, strict=True)]
    kinds = list(map(described, genre.answer, repeat(grid), choices, given))
    places = [(kind, place) for kind, each in enumerate(choices) for place in each]
    numbers = {place: number for number, place in enumerate(places)}
    facts = [sorted(grid.clues.items()), sorted(grid.outside.items()), grid.rooms, grid.header]
    game = {
        "id": identity([genre.name, genre.words, grid.rows, grid.columns, grid.stubs, *facts]),
        "unit": UNIT,
        "kinds": kinds,
        "clues": {f"{2 * r},{2 * c}": str(clue) for (r, c), clue in grid.clues.items()},
        "solutions": [[each[kind][place] for kind, place in places] for each in solutions],
        "all": searched and len(solutions) <= MOST_SOLUTIONS,
        "steps": [_step(hint, numbers) for hint in walk.steps] if walk else [],
    }
    board, marks_at = backdrop(puzzle, given)
    for name, at in ("pointers", len(board.shapes)), ("marks", marks_at), ("fills", 0):
        board.shapes.insert(at, Inset(Group(1, 1, paper=None, attributes={"id": name}), 0, 0, 1))
    board.attributes["aria-hidden"] = "true"
    title, notice = title or genre.title, _notice(len(solutions), searched, walked)
    about = ", ".join(filter(None, [f"{grid.rows}×{grid.columns}", grade]))
    rules = as_text(genre.words or model.in_words())
    body = f"""<body>
<header><h1 dir="auto">{as_text(title)}</h1><p>{about}</p></header>
<div id="scroller"><div id="board" tabindex="0" role="application" aria-label="The board">
{board.svg()}{_rulers(board, grid)}</div></div>
<div id="dock">{_controls(kinds, hints is not None)}
<p id="status" role="status"></p><p id="spoken" aria-live="polite"></p></div>
<aside><p id="notice">{notice}</p><h2>Rules</h2><p dir="auto">{rules}</p>
<section><h2>How to play</h2>{_help(kinds)}</section></aside>"""
    sizes = f"--wide: {board.width:g}; --high: {board.height:g}; --least: {LEAST_CELL}px"
    style = f":root {{ {sizes}; --pen: {PEN} }}\n{asset(__package__, 'page.css')}"
    html = as_page(title, style, body, game, (asset(__package__, name) for name in SCRIPTS))
    status = "sat" if solutions else "unsat" if searched else "unknown"
    unique = len(solutions) == 1 if searched or solutions[1:] else None
    return Page(html, status, unique, searched and walked, notice)


def _step(hint: Hint, numbers: Mapping[Any, int]) -> dict[str, Any]:
    items = []
    for kind, (decided, left) in enumerate(zip(hint.decided, hint.left, strict=True)):
        items += [(numbers[kind, place], [value]) for place, value in decided.items()]
        items += [(numbers[kind, place], list(values)) for place, values in left.items()]
    return {"text": str(hint), "lit": hint.lit, "items": items}


def _rulers(board: Board, grid: Grid) -> str:
    """The names that hints give to rows and columns. They keep their size as the board shrinks."""
    axes = (
        ("r", grid.rows, "top", board.top, board.height),
        ("c", grid.columns, "left", board.left, board.width),
    )
    labels = (
        f'<span class="{axis}" style="{side}: {(n + 0.5 - start) / span:.2%}">{axis}{n + 1}</span>'
        for axis, count, side, start, span in axes
        for n in range(count)
    )
    return f'<div id="rulers" aria-hidden="true" hidden>{"".join(labels)}</div>'


def _notice(count: int, searched: bool, walked: bool) -> str:
    if not searched or count > MOST_SOLUTIONS:
        if not count:
            return "No solution was found in the time allowed, so this page cannot check yours."
        known = f"{count} solutions" if count > 1 else "one solution"
        return f"This page knows {known}, and cannot confirm another. There may be more."
    if count != 1:
        several = f"This puzzle has {count} solutions, and any of them will do."
        return several if count else "This puzzle has no solution."
    return "" if walked else "The time allowed ran out, so the later hints give no reason."


def _controls(kinds: Sequence[Any], hints: bool) -> str:
    def button(name: str, label: str = "", more: str = "") -> str:
        return f'<button id="{name}"{more}>{label or name.title()}</button>'

    off, tools, keys = ' aria-pressed="false"', [], []
    if len(kinds) > 1 and _overlap(kinds):
        tools += [button(f"kind{n}", as_text(x["name"].title()), off) for n, x in enumerate(kinds)]
    if clicked := [kind for kind in kinds if not kind["typed"]]:
        label = "Other mark" if clicked[0]["blank"] is None else "Mark empty"
        tools += [button("empty", label, off)]
    if values := {value for kind in kinds if kind["typed"] for value in kind["values"]}:
        digits = sorted(values) if max(values) < 10 else [*range(1, 10), 0]
        keys = [button(f"digit{n}", str(n)) for n in digits]
        tools += [button("notes", more=off), button("erase")]
    tools += [button("move", more=off + " hidden"), *map(button, ["undo", "redo", "clear"])]
    advice = map(button, ["check", "hint", "apply"] if hints else ["check"])
    return "".join(f"<nav>{''.join(row)}</nav>" for row in (keys, tools, advice) if row)


def _overlap(kinds: Sequence[Any]) -> bool:
    """Do two kinds want the same clicks?"""
    lines = [any(a != b for a, b in (x["ends"] for x in kind["places"])) for kind in kinds]
    return len(set(lines)) < len(lines)


def _help(kinds: Sequence[Any]) -> str:
    parts = [
        NUMBERS if kind["typed"] else LINES if a != b else CELLS
        for kind in kinds
        for a, b in (place["ends"] for place in kind["places"][:1])
    ]
    parts += [EMPTY for kind in kinds if kind["blank"] is not None]
    return "".join(f"<p>{part}</p>" for part in dict.fromkeys([*parts, KEYS]))
