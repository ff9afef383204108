"""An independent judge of crosswords and word searches. It imports nothing from cspkit.

`check_crossword`, `check_layout`, `check_arrow` and `check_word_search` take the JSON of `--json`.
`check_file` reads any other output with other people's tools, and holds it against that JSON.
"""

import html
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import regex

NO_LETTER = ("#", "%")
WAYS = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}
WAYS |= {a + b: (WAYS[a][0], WAYS[b][1]) for a in "NS" for b in "EW"}


def letter_cells(grid):
    rows = enumerate(grid)
    return {(r, c): x for r, row in rows for c, x in enumerate(row) if x not in NO_LETTER}


def runs(grid, bars=()):
    """The cells of every run of two or more, by (row, col, direction)."""
    letters, found = letter_cells(grid), []
    for direction, order in (("across", lambda cell: cell), ("down", lambda cell: cell[::-1])):
        previous = None
        for cell in sorted(letters, key=order):
            line, along = order(cell)
            if previous != (line, along - 1) or [*cell, direction] in bars:
                found.append(((*cell, direction), []))
            found[-1][1].append(cell)
            previous = (line, along)
    return {slot: cells for slot, cells in found if len(cells) > 1}


def check_crossword(record, words=None):
    """The entries are the grid's runs, numbered as usual; with `words`, distinct words of those."""
    grid = record["grid"]
    assert len({len(row) for row in grid}) == 1
    found = runs(grid, record.get("bars", []))
    starts = sorted({slot[:2] for slot in found})
    assert sorted(found) == sorted((e["row"], e["col"], e["direction"]) for e in record["entries"])
    for entry in record["entries"]:
        cells = found[entry["row"], entry["col"], entry["direction"]]
        assert entry["word"] == "".join(grid[r][c] or "?" for r, c in cells)
        assert entry["number"] == starts.index(cells[0]) + 1
    if words is not None:
        finished = [entry["word"] for entry in record["entries"] if "?" not in entry["word"]]
        assert len(set(finished)) == len(finished) and set(finished) <= set(words)
    return found


def check_layout(record, words):
    """One piece in a tight box, and each word placed or explained. Gives the area and crossings."""
    found, grid = check_crossword(record, words), record["grid"]
    assert sorted([e["word"] for e in record["entries"]] + record["unplaced"]) == sorted(words)
    assert all(record["reasons"][word] for word in record["unplaced"])
    letters = letter_cells(grid)
    assert all(len(regex.findall(r"\X", letter)) == 1 for letter in letters.values())
    uses = Counter(cell for cells in found.values() for cell in cells)
    assert set(uses) == set(letters)
    piece, edge = set(), {min(letters)}
    while edge:
        piece |= edge
        edge = {(r + y, c + x) for r, c in edge for y, x in map(WAYS.get, "NSEW")}
        edge = (edge & set(letters)) - piece
    assert piece == set(letters)
    assert {r for r, _ in letters} == set(range(len(grid)))
    assert {c for _, c in letters} == set(range(len(grid[0])))
    return len(grid) * len(grid[0]), sum(count == 2 for count in uses.values())


def check_arrow(record, words=None):
    check_crossword(record, words)
    for entry in record["entries"]:
        row, col = entry["clue_cell"]
        assert min(row, col) >= 0 and max(abs(row - entry["row"]), abs(col - entry["col"])) == 1
    for (row, col), count in Counter(tuple(e["clue_cell"]) for e in record["entries"]).items():
        assert count <= {"#": 1, "%": 2}[record["grid"][row][col]]


def sightings(grid, word, ways=WAYS):
    """The sets of cells that spell the word."""
    letters, wanted = letter_cells(grid), regex.findall(r"\X", word)
    starts = [cell for cell, letter in letters.items() if letter == wanted[0]]
    lines = (
        [(r + n * WAYS[way][0], c + n * WAYS[way][1]) for n in range(len(wanted))]
        for r, c in starts
        for way in ways
    )
    return {frozenset(line) for line in lines if list(map(letters.get, line)) == wanted}


def check_word_search(record, words, ways=WAYS, blocked=(), overlap=True):
    grid, places = record["grid"], {}
    assert all(len(regex.findall(r"\X", cell)) == 1 for row in grid for cell in row)
    assert sorted([e["word"] for e in record["entries"]] + record["unplaced"]) == sorted(words)
    for entry in record["entries"]:
        assert entry["direction"] in ways
        [places[entry["word"]]] = sightings(grid, entry["word"], ways)
        down, across = WAYS[entry["direction"]]
        steps = list(enumerate(regex.findall(r"\X", entry["word"])))
        assert all(grid[entry["row"] + n * down][entry["col"] + n * across] == x for n, x in steps)
    # Whichever way one reads, nothing more is found but what a listed word itself holds.
    for word in [*places, *blocked]:
        assert all(
            any(seen <= place for place in places.values()) for seen in sightings(grid, word)
        )
    if not overlap:
        assert sum(map(len, places.values())) == len(set().union(*places.values()))


def check_file(path, record):
    """The file shows the record's puzzle, with its answers."""
    path = Path(path)
    FORMATS[path.suffix](path, record)


def _is_search(record):
    return record.get("format") == "cspkit-wordsearch"


def _blocked(grid):
    return [["#" if cell in NO_LETTER else cell for cell in row] for row in grid]


def _clues(record):
    return {(e["number"], e["direction"]): e["clue"] for e in record["entries"]}


def _has_clues(text, record):
    squeezed = "".join(text.split())
    for entry in record["entries"]:
        wanted = entry["word"] if _is_search(record) else entry["clue"]
        assert "".join(wanted.split()) in squeezed


def _json(path, record):
    saved = json.loads(path.read_text("utf-8"))
    assert (saved["grid"], saved["entries"]) == (record["grid"], record["entries"])


def _text(path, record):
    text = path.read_text("utf-8")
    rows = "\n".join(" ".join(cell or "?" for cell in row) for row in record["grid"])
    assert rows in re.sub(" +", " ", text.replace("·", "#"))
    _has_clues(text, record)


def _puz(path, record):
    import puz

    file = puz.read(str(path))
    cells = [
        "#" if square == "." else file.rebus().get_rebus_solution(at) or square.strip("-")
        for at, square in enumerate(file.solution)
    ]
    rows = [cells[at : at + file.width] for at in range(0, len(cells), file.width)]
    assert rows == _blocked(record["grid"])
    numbering = file.clue_numbering()
    clues = {(e["num"], e["dir"]): e["clue"] for e in numbering.across + numbering.down}
    assert clues == _clues(record)
    circled = [at for at, mark in enumerate(file.extensions.get(b"GEXT", b"")) if mark & 0x80]
    assert [list(divmod(at, file.width)) for at in circled] == record.get("circles", [])
    assert file.notes == record.get("notes", "")


def _ipuz(path, record):
    import ipuz

    file = ipuz.read(path.read_text("utf-8"))
    if _is_search(record):
        assert file["puzzle"] == record["grid"]
        assert list(file["solution"]) == [entry["word"] for entry in record["entries"]]
        for word, group in file["solution"].items():
            assert "".join(file["puzzle"][y - 1][x - 1] for x, y in group["cells"]) == word
        return
    rows = [["#" if cell is None else cell or "" for cell in row] for row in file["solution"]]
    assert rows == _blocked(record["grid"])
    lists = file["clues"].items()
    clues = {(n, way.lower()): html.unescape(clue) for way, pairs in lists for n, clue in pairs}
    assert clues == _clues(record)
    for entry in record["entries"]:
        cell = file["puzzle"][entry["row"]][entry["col"]]
        assert (cell["cell"] if isinstance(cell, dict) else cell) == entry["number"]


def _svg(path, record):
    root = ElementTree.parse(path).getroot()
    picture = root.find("{*}svg")
    size = float(picture.get("width")) / len(record["grid"][0])
    written = {}
    for text in picture.findall("{*}text"):
        cell = (int(float(text.get("y")) // size), int(float(text.get("x")) // size))
        written.setdefault(cell, []).append(text.text)
    for cell, letter in letter_cells(record["grid"]).items():
        assert not letter or written[cell][-1] == letter
    for entry in record["entries"]:
        if "number" in entry and "clue_cell" not in entry:
            assert written[entry["row"], entry["col"]][0] == str(entry["number"])
    _has_clues("".join(root.itertext()), record)


def _html(path, record):
    page = path.read_text("utf-8")
    assert not re.search(r"<[^>]*\b(src|href)=|@import|url\(", page)
    game = json.loads(re.search(r'id="game">(.*?)</script>', page, re.S)[1])
    if _is_search(record):
        assert game["grid"] == record["grid"]
    else:
        answers = {(cell["row"], cell["col"]): cell["answer"] for cell in game["cells"]}
        assert answers == letter_cells(record["grid"])
    shown = re.sub(r"<script.*?</script>|<[^>]*>", "", page, flags=re.S)
    _has_clues(html.unescape(shown), record)


def _pdf(path, record):
    """For scripts whose text a PDF reader can copy in order."""
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
    sheet, key = text.split(": answers")
    _has_clues(sheet, record)
    assert all(entry["word"] in key.split() for entry in record["entries"])
    assert "".join(letter_cells(record["grid"]).values()) in "".join(key.split())


FORMATS = {
    ".json": _json,
    ".txt": _text,
    ".puz": _puz,
    ".ipuz": _ipuz,
    ".svg": _svg,
    ".html": _html,
    ".pdf": _pdf,
}
