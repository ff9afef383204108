"""Which board a model is drawn on."""

import cspkit as csp
from cspkit.teach.playback.step_records import script_of
from tests.classroom import australia, queens_by_pairs


def script(model, **keywords):
    return script_of(csp.trace(model, **keywords)._recordings[0])


def test_boards_are_recognised_by_structure():
    assert script(csp.load("queens", n=5))["board"] == {"kind": "queens"}
    assert script(queens_by_pairs(4))["board"] == {"kind": "queens"}
    assert script(australia())["board"] is None
    rooks = csp.Model()
    rooks.add(csp.AllDifferent(rooks.array("q", 4, range(4))))
    assert script(rooks)["board"] is None
    regions = script(csp.load("sudoku"), max_events=1)["board"]["regions"]
    assert regions == [[row // 3 * 3 + column // 3 for column in range(9)] for row in range(9)]
    named = csp.Model()
    for name in ("r1c1", "r2c1", "r1c2", "r2c2"):
        named.var(name, "ab")
    assert script(named)["board"]["cells"] == [[0, 2], [1, 3]]


def courses(letters, sizes):
    """Each subject's courses differ, and a few clash across subjects."""
    model = csp.Model()
    subjects = [
        [model.var(f"{letter}{n + 1}", range(9)) for n in range(size)]
        for letter, size in zip(letters, sizes, strict=True)
    ]
    model.add(map(csp.AllDifferent, subjects))
    model.add(subjects[0][0] != subjects[1][0], subjects[1][2] != subjects[2][1])
    return model, subjects


def test_names_like_squares_make_a_board_only_if_the_constraints_agree():
    for letters, sizes in ("CMP", (9, 8, 8)), ("ABC", (4, 4, 4)), ("ABC", (5, 4, 3)):
        assert script(courses(letters, sizes)[0], max_events=1)["board"] is None
    latin, rows = courses("ABC", (3, 3, 3))
    latin.add(map(csp.AllDifferent, zip(*rows, strict=True)))
    assert script(latin, max_events=1)["board"]["rows"] == ["A", "B", "C"]


def test_a_crosswords_grid_is_recovered_from_its_crossings():
    model = csp.load("crossword")
    starts = [slot[0] for slot in script(model)["board"]["slots"]]
    assert [f"{row},{column}" for row, column in starts] == [x.name[:3] for x in model.variables]
