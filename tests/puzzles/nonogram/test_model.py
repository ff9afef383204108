import random
from itertools import groupby, product

import numpy as np
import pytest

import cspkit as csp
from cspkit.puzzles.nonogram import Nonogram


def clues(picture):
    return [
        [[(len(list(run)), cell) for cell, run in groupby(line) if cell != "."] for line in lines]
        for lines in (picture, zip(*picture, strict=True))
    ]


@pytest.mark.parametrize(("inks", "height", "width"), [(".a", 3, 4), (".ab", 2, 4)])
def test_every_picture_with_the_clues_is_found(inks, height, width):
    alike = {}
    for picture in product(product(inks, repeat=width), repeat=height):
        alike.setdefault(repr(clues(picture)), []).append(picture)
    groups = sorted(alike.values(), key=len)
    for pictures in [groups[0], *groups[-5:], *random.Random(0).sample(groups, 20)]:
        model = Nonogram(*clues(pictures[0]))
        ink = np.array([".", *model.colours])
        found = [tuple(map(tuple, ink[each[model.grid]].tolist())) for each in csp.solutions(model)]
        assert sorted(found) == sorted(pictures)


def test_totals_that_differ_are_named():
    with pytest.warns(UserWarning, match="the rows shade 3 cells, the columns 2"):
        model = Nonogram([[2], [1]], [[1], [1]])
    assert csp.solve(model).status == "unsat"


def test_a_run_longer_than_its_line():
    assert csp.solve(Nonogram([[10**9]], [[10**9]])).status == "unsat"


def test_a_lone_run_needs_no_list_and_text_is_not_a_clue():
    assert csp.solve(Nonogram([[1, 1], 3], [2, 1, 2]))["grid"].tolist() == [[1, 0, 1], [1, 1, 1]]
    with pytest.raises(csp.ModelError, match="a clue is like"):
        Nonogram(["1 1"], [1, 0, 1])
