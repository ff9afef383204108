"""Editing by hand, the history, and the warnings."""

import random

import pytest

from tests.puzzles.crossword.editor.tabs import Tab


@pytest.mark.parametrize(
    ("symmetry", "rows"),
    [
        ("rotational", ["#...", "....", "...#"]),
        ("mirror", ["#..#", "....", "...."]),
        ("none", ["#...", "....", "...."]),
    ],
)
def test_a_block_brings_its_twin(symmetry, rows):
    tab = Tab.on().do("new", height=3, width=4).do("symmetry", name=symmetry)
    assert tab.do("block", cells=[[0, 0]]).rows == rows
    assert tab.puzzle["entries"][0]["slot"] == [0, 1, "across"]
    assert tab.do("block", cells=[[0, 0]]).rows == ["...."] * 3


def test_typing_stops_at_the_end_of_the_entry():
    tab = Tab.on().draw("...#.")
    assert tab.type("c").state["cursor"] == [0, 1]
    assert tab.type("a-t", 0, 1).state["cursor"] == [0, 2]
    reply = tab.post("type", cell=[0, 0], direction="across", text="cats")
    assert reply.json["error"] == "that has 4 letters, and there is room for 3"
    assert tab.rows == ["CAT#."]


@pytest.mark.parametrize(
    ("keys", "cells"),
    [("শিক্ষা", ["শি", "ক্ষা"]), ("e\u0301te\u0301", ["É", "T", "É"]), ("ёж", ["Ё", "Ж"])],
)
def test_a_cluster_typed_key_by_key_takes_one_cell(keys, cells):
    tab = Tab.on().draw("." * len(cells))
    cursor, previous = [0, 0], None
    for key in keys:
        tab.type(key, *cursor, previous=previous)
        cursor, previous = tab.state["cursor"], tab.state["previous"]
    assert tab.puzzle["grid"] == [cells]


@pytest.mark.parametrize("text", ["a b", "?", "#", "%", "-", "1.5", "a:b", "a\0"])
def test_a_rebus_that_a_file_would_misread_is_refused(text):
    reply = Tab.on().draw("CAT").post("rebus", cell=[0, 0], text=text)
    assert reply.json["error"].startswith("a square cannot hold")


def test_a_sign_typed_in_the_grid_is_explained():
    reply = Tab.on().post("type", cell=[0, 0], direction="across", text="&")
    assert "press Insert" in reply.json["error"]


def test_the_keys_of_a_clue_are_one_step():
    tab = Tab.on().draw("CAT")
    for text in ("P", "Pe", "Pet"):
        tab.do("clue", slot=[0, 0, "across"], text=text, keystroke=True)
    assert tab.do("undo").clues == {} and tab.rows == ["CAT"]
    assert tab.do("redo").clues == {"CAT": "Pet"}


def test_warnings():
    tab = Tab.on().draw("CAT#AB", "A#####", "T#....")
    messages = {kind: each["message"] for kind, each in tab.do("ban", word="ab").warnings.items()}
    assert messages == {
        "repeated": "CAT is repeated: 1 across, 1 down",
        "banned": "AB is banned: 2 across",
        "short": "Shorter than three letters: 2 across",
        "unchecked": "Unchecked, as no word crosses: 10 squares",
        "disconnected": "The grid is in 3 disconnected parts",
        "unfilled": "Not filled: 3 across",
        "unclued": "Missing clues: 1 across, 2 across, 3 across, 1 down",
    }
    assert "asymmetric" in tab.do("symmetry", name="rotational").warnings


def random_edit(tab, chance):
    grid, entries = tab.puzzle["grid"], tab.puzzle["entries"]
    cell = [chance.randrange(len(grid)), chance.randrange(len(grid[0]))]
    slot = chance.choice(entries)["slot"] if entries else [0, 0, "down"]
    word = chance.choice(["cat", "cob", "é", "ж", "a", "x y", "r&d", "1/2", "x"])
    return chance.choice(
        [
            *[(name, {"cells": [cell]}) for name in ("block", "erase", "circle", "keep", "unfill")],
            *[("type", {"cell": cell, "direction": "down", "text": word})] * 3,
            ("rebus", {"cell": cell, "text": word}),
            ("place", {"slot": slot, "word": word}),
            ("clue", {"slot": slot, "text": f"<i>{word}</i> & —"}),
            ("credit", {"name": "title", "text": word}),
            ("ban", {"word": word}),
            ("unban", {"word": word}),
            ("min_score", {"score": chance.choice([None, 45])}),
            ("symmetry", {"name": chance.choice(["none", "mirror", "rotational"])}),
            ("resize", {"height": chance.randint(1, 4), "width": chance.randint(1, 4)}),
            ("fill", {}),
        ]
    )


def content(tab):
    return {
        name: sorted(v) if name in ("circles", "pencilled") else v for name, v in tab.puzzle.items()
    }


@pytest.mark.parametrize("ending", ["ipuz", "puz", "json"])
@pytest.mark.parametrize("seed", range(3))
def test_every_change_is_in_the_file_and_can_be_undone(tmp_path, ending, seed):
    path, chance = tmp_path / f"p.{ending}", random.Random(seed)
    tab = Tab.on(path).draw("...", ".#.", "...")
    tab.run("fill")
    history = [content(tab)]
    for _ in range(50):
        action, details = random_edit(tab, chance)
        revision = tab.state["revision"]
        if action == "fill":
            tab.run("fill")
        else:
            assert tab.post(action, **details).status_code in (200, 400)
        tab.refresh()
        if tab.state["revision"] != revision:
            history.append(content(tab))
            assert content(Tab.on(path)) == history[-1]
    assert len(history) > 15 and list(tmp_path.iterdir()) == [path]
    for earlier in reversed(history[:-1]):
        assert content(tab.do("undo")) == earlier
    for later in history[1:]:
        assert content(tab.do("redo")) == later
