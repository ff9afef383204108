"""What a printed sheet says, read back from where its characters lie."""

import math
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from cspkit.drawing.shapes import Box, Path, Text
from cspkit.drawing.text import estimate, wrap
from cspkit.puzzles.crossword import Puzzle, layout
from cspkit.puzzles.crossword.printing.grid_drawing import draw
from tests.puzzles.crossword.files.test_saving import need_font
from tests.puzzles.crossword.samples import FREEFORM

UNCLUED = Puzzle(["CAT", "A#O", "BOP"])


@pytest.fixture
def printed(tmp_path):
    """The words of a puzzle's PDF, from left to right."""
    if not shutil.which("pdftotext"):
        pytest.skip("poppler-utils is absent")

    def read(puzzle, answers=False, **options):
        puzzle.save(tmp_path / "p.pdf", answers=answers, **options)
        command = ["pdftotext", "-bbox", tmp_path / "p.pdf", "-"]
        boxes = subprocess.check_output(command, encoding="utf-8")
        words = re.findall(r'xMin="(.*?)".*">(.*)</word>', boxes)
        words.sort(key=lambda word: float(word[0]))
        return [word for *_, word in words]

    return read


def test_an_unclued_grid_is_blank_and_numbered(printed):
    assert sorted(printed(UNCLUED)) == ["1", "2", "3", "Crossword", "Date", "Name"]


@pytest.mark.parametrize("ending", ["svg", "html"])
def test_no_format_gives_an_unclued_grid_away(ending, tmp_path):
    UNCLUED.save(tmp_path / f"p.{ending}", answers=False)
    assert "CAB" not in (tmp_path / f"p.{ending}").read_text("utf-8")


def test_words_are_listed_for_a_bare_layout_or_on_request(printed):
    bare = layout(["planet", "comet"])
    assert "COMET" in printed(bare) and "COMET" not in printed(bare, fill_in=False)
    assert "CAB" in printed(UNCLUED, fill_in=True)


def test_labels_replace_the_english(printed):
    french = {"name": "Nom", "date": "Jour", "across": "Horiz.", "down": "Vert.", "answers": "clé"}
    words = set(printed(replace(FREEFORM, labels=french), answers=True))
    assert set(french.values()) <= words and not words & {"Name", "Date", "Across", "Down"}


@pytest.mark.parametrize(
    "clue, order",
    [
        ("Meaning of שלום", "Meaning of * (3)"),
        ("Meaning of سلام", "Meaning of * (3)"),
        ("It is שנת 1948", "It is 1948 * (3)"),
        ("Says שלום, or سلام twice", "Says * or * twice (3)"),
        ("שלום in English", "* in English (3)"),
        ("מה פירוש hello", ")3( hello * *"),  # leftward text draws each bracket mirrored
    ],
)
def test_the_length_ends_a_clue_of_mixed_direction(printed, clue, order):
    need_font(clue)
    words = [
        re.sub("[\u200e\u200f]", "", x) for x in printed(Puzzle(["CAT"], {(0, 0, "across"): clue}))
    ]
    words = [x for x in words if x and x not in ("1", "Name", "Date", "Crossword", "Across")]
    assert " ".join(x if x.isascii() else "*" for x in words) == order


def test_hints_at_breaks_do_not_print(printed):
    clue = "co\xadop\xaderate \ufeffzero\u200bwidth cafe\u0301"
    assert {"cooperate", "zerowidth", "café"} <= set(
        printed(Puzzle(["CAT"]).with_clues({"CAT": clue}))
    )


def test_a_line_does_not_end_at_a_no_break_space():
    assert wrap("le mot\xa0?", 7, len) == ["le", "mot\xa0?"]


def test_a_length_stays_whole_after_text_without_spaces():
    assert wrap("一二三四五 (12)", 8, len) == ["一二三四", "五 (12)"]


def test_a_circle_keeps_clear_of_its_number():
    shapes = draw(Puzzle(["A" * 12] * 2, circles={(0, 0), (0, 11), (1, 1)}), False)[0].shapes
    arcs = [run for x in shapes if isinstance(x, Path) for run in x.runs if len(run) > 30]
    assert len(arcs) == 2 and [x[:2] for x in shapes if isinstance(x, Box)] == [(1.04, 1.04)]
    for number in (shape for shape in shapes if isinstance(shape, Text)):
        half, (x, y) = estimate(number.text) * number.size / 2, number[:2]
        for point in (point for arc in arcs for point in arc):
            nearest = min(max(point[0], x - half), x + half), min(max(point[1], y - 0.2), y)
            assert math.dist(point, nearest) > 0.025
