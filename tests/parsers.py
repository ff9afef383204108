"""Every parser of ours, with small samples. Any bytes must give an answer or an `InputError`.

`tools/fuzz.py` mutates the samples, and `test_parsers.py` replays the inputs that once broke this.
"""

import io
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click

import cspkit as csp
from cspkit.cli.compare import compare
from cspkit.cli.queens import queens
from cspkit.files import read_text
from cspkit.loading import read_statement
from cspkit.puzzles import crossword, pencil, sudoku, tiling
from cspkit.puzzles.crossword.editor import autosave
from cspkit.puzzles.crossword.editor.draft import draft_of
from cspkit.puzzles.crossword.files import ipuz_writing, json_record, puz, saving
from cspkit.puzzles.crossword.filling.grid_reading import read_grid
from cspkit.puzzles.crossword.printing import text
from cspkit.puzzles.crossword.puzzle import read_puzzles
from cspkit.puzzles.crossword.words.text_files.reader import read_words
from cspkit.puzzles.crossword.words.wordnet import wordnet_clues

GLANCE = 0.02  # seconds: enough to prepare a search, which is where odd models do harm


class Parser(NamedTuple):
    ending: str
    use: Callable  # reads a path, and goes on as a command would
    samples: Callable  # gives texts or bytes


def attempt(name, data, folder):
    """What the parser makes of the bytes, or its `InputError`."""
    path = folder / f"input.{PARSERS[name].ending}"
    path.write_bytes(data)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        try:
            return PARSERS[name].use(path)
        except csp.InputError as error:
            str(error).encode()
            return error


def samples_of(name):
    return [each.encode() if isinstance(each, str) else each for each in PARSERS[name].samples()]


def _solve_model(path):
    statement = read_statement(path, {})
    with suppress(csp.ModelError, csp.Unsupported):  # a command prints these as it does InputError
        if result := csp.solve(statement.model, time_limit=GLANCE):
            return statement.show(result)


def _print_sudokus(path):
    puzzles = list(islice(sudoku.read(path), 5))
    for puzzle in puzzles:
        sudoku.solve(puzzle, time_limit=GLANCE)
    return [sudoku.render(puzzles, form).encode() for form in ("grid", "line", "json")]


def _print_sheets(path):
    puzzles, kinds = read_puzzles(path), ("txt", "svg", "ipuz")
    return [each.encode() for kind in kinds for each in saving.rendered(puzzles, kind, [], True)]


def _open_draft(path):
    draft = autosave.unpacked(path.read_bytes(), path.name, [])
    return autosave.packed(draft, "json", [])


def _drafts(*kinds):
    marks = {"pencilled": frozenset([(0, 0)]), "banned": frozenset(["CAT"]), "min_score": 40}
    draft = replace(draft_of(_sheets()[0]), spare_clues={"DOG": "It barks"}, **marks)
    return lambda: [autosave.packed(draft, kind, []) for kind in kinds]


def _tile(board, pieces):
    with suppress(csp.LimitReached):
        found = tiling.Puzzle(board, pieces).solve(time_limit=GLANCE)
        return found and (str(found), found.svg().encode())


def _read_wordnet(path):
    """The data, a form feed, and the index."""
    data, _, index = path.read_bytes().partition(b"\f")
    path.with_name("data.noun").write_bytes(data)
    path.with_name("index.noun").write_bytes(index)
    return wordnet_clues(path.parent)


def _resume(path):
    return csp.count(csp.load("queens", n=4), checkpoint=path)


def _checkpoints():
    with tempfile.TemporaryDirectory() as folder:
        _resume(path := Path(folder, "saved"))
        return [path.read_bytes()]


def _typed(path):
    return path.read_bytes().decode(errors="replace")


def _match(path):
    return crossword.WordList(["cat", "café", "ice cream", "শিক্ষা"]).match(_typed(path))


def _read_option(path):
    """The first letter picks an option with a syntax of its own, and the rest is its value."""
    letter, value = _typed(path)[:1], _typed(path)[1:]
    if letter == "b":
        return sudoku.Rules(box=value)
    if letter == "c":
        return tiling.Puzzle("2x2", "dominoes", copies=value).obstacle()
    flag = {"q": "--place", "s": "--sizes", "t": "--setting"}.get(letter, "--parameter")
    try:
        return (queens if letter == "q" else compare).make_context("", ["8", flag, value]).params
    except click.UsageError as error:
        raise csp.InputError(error.format_message()) from None


def _xcsp3():
    from tests.formats.xcsp3.test_constraints import CASES

    frame = '<instance format="XCSP3" type="COP"><variables>{}</variables>{}</instance>'
    scalars = "".join(f'<var id="{name}"> 0..3 </var>' for name in "ABCD")
    variables = f'<array id="x" size="[4]"> 0..3 </array>{scalars}'
    for constraint, values, _ in CASES:
        declared = variables.replace("0..3", f"{values[0]}..{values[-1]}")
        yield frame.format(declared, f"<constraints>{constraint}</constraints>")
    for kind in "sum", "product", "lex", "nValues":
        goal = f'<objectives><maximize type="{kind}"> x[] A </maximize></objectives>'
        yield frame.format(variables, goal)
    yield frame.format(
        '<var id="s" type="symbolic"> red tan </var><var id="t" as="s"/>'
        '<array id="x" size="[2][2]">'
        '<domain for="x[0][]"> 1 3..5 </domain><domain for="others"> 0 1 </domain></array>',
        "<constraints><block><intension> ne(s,t) </intension></block>"
        "<allDifferent><matrix> x[][] </matrix></allDifferent></constraints>",
    )


def _flatzinc():
    from cspkit.formats.flatzinc.predicates import PREDICATES
    from tests.formats.flatzinc.test_predicates import Case
    from tests.formats.flatzinc.test_reader import RICH

    yield from (Case(name, *each[::2], seed=1).text for (name, _), each in PREDICATES.items())
    yield RICH
    yield """var int: x; var 0..5: y :: output_var; var set of 1..2: s; constraint int_abs(x, y);
        solve :: warm_start([y, s], [2, {1}]) :: restart_geometric(1.5, 9)
        :: set_search([s], input_order, indomain_min, complete) maximize y;"""


def _sudokus():
    small = "1.3..4.2..4..3.1"
    yield from (small + " name", "." * 80 + "1\n", "[Puzzle]\n1.3.\n.4.2\n..4.\n.3.1\n[State]\n")
    yield from ("1,,3,\n,4,,2\n,,4,\n,3,,1\n", f"grid = {[[1, 0, 0, 0]] + [[0] * 4] * 3}")
    yield "rules: box=2x2 diagonal regions=AABBAABBCCDDCCDD unit=r1c1,r2c3\n" + "." * 16
    yield "A.G" + "." * 253
    killer = sudoku.parse("." * 16 + " rules: 3=r1c1+r1c2 7=r2c1+r2c2 unit=r1c1,r4c4")
    for puzzle in small, killer, "1" + "." * 35:
        yield from (sudoku.render(puzzle, form) for form in ("grid", "line", "json"))
    yield ",0,1,2,3\n0,1,,3,\n1,,4,,2\n2,,,4,\n3,,3,,1\n"
    yield "| 1 | | 3 | |\n|---|---|---|---|\n| | 4 | | 2 |\n| | | 4 | |\n| | 3 | | 1 |\n"
    yield "1 24 3 u4\n3 4 1 2\n12 12 4 3\n24 3 2 1\n"
    yield f"https://example.org/?bd={'0' * 80}1&level=2"
    games = "0" * 81, "version: 3&#10;" + "0|0|1|" * 81
    yield f"<opensudoku>\n<game data='{games[0]}'/>\n<game data='{games[1]}'/></opensudoku>"
    yield f'<svg data-sudoku="{small}"></svg>'


def _sheets():
    from tests.puzzles.crossword.samples import ARROW, RICH, SEARCH

    return RICH, ARROW, SEARCH


def _jpz():
    from tests.puzzles.crossword.samples import JPZ

    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("puzzle.xml"), JPZ)
    return JPZ, packed.getvalue()


def _solve_pencil(path):
    """The first line names the genre."""
    genre, _, text = read_text(path).partition("\n")
    puzzle = pencil.read(text, pencil.all_genres().get(genre))
    return puzzle.url, str(puzzle.solve(time_limit=GLANCE))


def _pencil():
    examples = [pencil.example(genre) for genre in pencil.all_genres()]
    texts = ["\n".join([each.genre.name, *each.rows]) for each in examples]
    return texts + [f"\n{each.url}" for each in examples if each.url]


DLX = "| a title\na 2:3|b c | s t\na s:red |7\nb c t\nb s:red\nb t:1 |-2\n", "a b\na\nb\n"
GRAPH = "c a triangle and a tail\np edge 4 4\nn 1 2\ne 1 2\ne 2 3\ne 1 3 9\ne 3 4\n"
NONOGRAMS = (
    'title "T"\nwidth 3\nheight 2\nrows\n1,1\n2\n\ncolumns\n2\n1\n1\n',
    "width 2\nheight 1\nrows\n1a,1b\ncolumns\n1a\n1b\n",
)
BOARDS = (
    "; a title\n###\n#.#\n",
    "6x10",
    "2 × 3 × 4",
    "##|#.\n##|..\n",
    "X X .\nX X X\n",
    "1;0;1\n;1;1\n",
)
PIECES = "L: 2\n#.\n##\n\nI: any\n###\n\nJ: 0-1\n##|#.\n", "AAB\nABB\n"
WORDS = (
    'Title here\n\nword,score,clue\ncat,50,"Pet, ""furry"""\nice cream,2.5,Cold\n',
    "CAT;50\nDOG;1e3\n# note\n",
    "1. café - A place\n2. শিক্ষা - Learning\n",
    "cat\tA pet\ndog\tIt barks\n",
    "cat, dog, hen",
)
GRIDS = "My grid\n\n..#\n.A.\n#..\n", "%,,\n#,STAR,\n#,,\n", "#\t_\t_\n_\t_\tÉ\n", "- - .\n- - -\n"
WORDNET = (
    '  1 A licence\n00000010 05 n 02 cat 0 true_cat(p) 0 000 | (zoology) a pet; "it purrs"\n'
    "\fcat n 1 1 @ 1 1 00000010\n"
)
OPTIONS = (
    *("b2x3", "c0-2", "cany", "q(0, 3)", "sn=4..12:2,20", "sp=0.2..0.6:0.05"),
    *("tinference=fc,select=mrv", "pn=8", "pwords=['a', {1: (2.5, None)}]"),
)

PARSERS = {
    "dlx": Parser("dlx", _solve_model, lambda: DLX),
    "xcsp3": Parser("xml", _solve_model, _xcsp3),
    "flatzinc": Parser("fzn", _solve_model, _flatzinc),
    "dimacs": Parser("col", _solve_model, lambda: [GRAPH]),
    "nonogram": Parser("non", _solve_model, lambda: NONOGRAMS),
    "sudoku": Parser("txt", _print_sudokus, _sudokus),
    "pencil": Parser("txt", _solve_pencil, _pencil),
    "board": Parser("txt", lambda path: _tile(tiling.read_board(path), "dominoes"), lambda: BOARDS),
    "pieces": Parser("txt", lambda path: _tile("2x3", tiling.read_pieces(path)), lambda: PIECES),
    "words": Parser("txt", lambda path: list(read_words(path)), lambda: WORDS),
    "grid": Parser("txt", lambda path: text.as_text(read_grid(path), True), lambda: GRIDS),
    "json": Parser("json", _print_sheets, lambda: map(json_record.as_json, _sheets())),
    "ipuz": Parser("ipuz", _print_sheets, lambda: [ipuz_writing.as_ipuz(s, []) for s in _sheets()]),
    "puz": Parser(
        "puz",
        _print_sheets,
        lambda: [puz.as_puz(sheet, []) for sheet in _sheets()[:2]],
    ),
    "jpz": Parser("jpz", _print_sheets, _jpz),
    "draft": Parser("ipuz", _open_draft, _drafts("ipuz", "json")),
    "puz-draft": Parser("puz", _open_draft, _drafts("puz")),
    "wordnet": Parser("txt", _read_wordnet, lambda: [WORDNET]),
    "pattern": Parser("txt", _match, lambda: ["c?t", "*é", "i._*m", "শি?"]),
    "checkpoint": Parser("json", _resume, _checkpoints),
    "option": Parser("txt", _read_option, lambda: OPTIONS),
}
