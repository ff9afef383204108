"""How long the crossword editor takes over an edit of a 15×15, with `cwl50.dict`.

An edit is two requests, as the page makes them: the change, which is saved to the file, and the
hints, which are arc consistency over the whole grid and the current entry's candidates. The time
is the CPU's, for the server's whole work on both. The target is 200 ms. The page then
asks for the look ahead, a slice at a time, and one slice is the most that a key can find under way.
"""

import gc
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from measure import need_data, print_table, timed

from cspkit.puzzles import crossword
from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.autosave import Autosave
from cspkit.puzzles.crossword.editor.routes import Editor
from cspkit.puzzles.crossword.editor.server import application
from cspkit.puzzles.crossword.editor.session import Session

TARGET = 0.2
GRIDS = 8


class Tab:
    def __init__(self, puzzle, assistant, path, times):
        puzzle.save(path)
        self.session, self.times = Session(Autosave(str(path))), times
        self.client = application(Editor(self.session, assistant, None), 80, "x").test_client()

    def hints(self, slot, look_ahead=False):
        return self.client.post("/x/hints", json={"slot": slot, "look_ahead": look_ahead}).json

    def edit(self, label, watched, name, **details):
        def both():
            body = {"tab": "a", "revision": self.session.revision, **details}
            assert self.client.post(f"/x/do/{name}", json=body).status_code == 200
            return self.hints(watched)

        seconds, hints = timed(both)
        assert not hints["trouble"]
        self.times[label].append(seconds)
        if hints["pending"]:
            self.times["Look ahead"].append(timed(partial(self.hints, watched, True))[0])
        return hints


def construct(tab, chance):
    """Choose candidates, type words that may not fit, move a block, and take it all back."""
    for _ in range(5):
        entry = chance.choice(tab.session.draft.puzzle.unfinished)
        seconds, hints = timed(partial(tab.hints, entry.slot))
        tab.times["Select an entry"].append(seconds)
        if hints["words"]:
            word = chance.choice(hints["words"])[0]
            tab.edit("Place a candidate", entry.slot, "place", slot=entry.slot, word=word)
    for _ in range(2):
        entry = chance.choice(tab.session.draft.puzzle.unfinished)
        for cell in entry.cells:
            key = {"cell": cell, "direction": entry.direction, "text": chance.choice("AEIRSTNQ")}
            tab.edit("Type a letter", entry.slot, "type", **key)
    for _ in range(4):
        cell = chance.randrange(15), chance.randrange(15)
        tab.edit("Add or remove a block", entry.slot, "block", cells=[cell])
    while tab.session.past:
        tab.edit("Undo", entry.slot, "undo")


def start_from_nothing(tab):
    for row, word in ((2, "MOONWALKER"), (7, "QUIZZICALJACKAL"), (12, "STARSTRUCK")):
        for col, letter in enumerate(word):
            key = {"cell": (row, col), "direction": "across", "text": letter}
            tab.edit("Type in a grid with no blocks", (row, 0, "across"), "type", **key)


def main():
    data = need_data() / "crossword"
    assistant = Assistant(crossword.read_words(data / "cwl50.dict"))
    gc.freeze()  # as `crossword edit` does
    grids = [crossword.read_grid(path) for path in sorted((data / "grids").glob("*.txt"))]
    grids = [grid for grid in grids if (grid.height, grid.width) == (15, 15)]
    times, chance = defaultdict(list), random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "puzzle.ipuz"
        first, _ = timed(partial(Tab(grids[0], assistant, path, times).hints, None))
        for grid in chance.sample(grids, GRIDS):
            construct(Tab(grid, assistant, path, times), chance)
        start_from_nothing(Tab(crossword.Puzzle([[""] * 15] * 15), assistant, path, times))

    def row(label, seconds):
        figures = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1], max(seconds)
        return [label, len(seconds), *(f"{1000 * min(each, max(seconds)):.0f}" for each in figures)]

    header = ["Edit", "Edits", "Median, ms", "95th percentile, ms", "Worst, ms"]
    print_table(header, [row(*pair) for pair in times.items()])
    print(f"\nThe first hints, which index the list: {1000 * first:.0f} ms")
    return max(map(max, times.values())) > TARGET


if __name__ == "__main__":
    sys.exit(main())
