"""The file, other tabs, other programs, strangers and bad requests."""

import base64
import json

import ipuz
import puz
import pytest

from cspkit.puzzles import crossword
from tests.puzzles.crossword.editor.tabs import Tab
from tests.puzzles.crossword.samples import ARROW, BENGALI, FREEFORM, JPZ, RICH, SEARCH


def upload(tab, path):
    return tab.post("open", name=path.name, content=base64.b64encode(path.read_bytes()).decode())


def test_looking_writes_nothing(path):
    Tab.on(path).hints([0, 0, "across"])
    assert not path.exists()


def test_other_programs_read_a_draft(tmp_path):
    for name in ("p.ipuz", "p.puz"):
        Tab.on(tmp_path / name).draw("CO.").do("ban", word="cot").run("fill")
        assert crossword.read_puzzle(tmp_path / name).entries[0].word == "COB"
    assert ipuz.read((tmp_path / "p.ipuz").read_text())["solution"] == [list("COB")]
    assert puz.read(tmp_path / "p.puz").solution == "COB"


@pytest.mark.filterwarnings("ignore:.*ipuz has no arrows")
@pytest.mark.parametrize("puzzle", [ARROW, BENGALI, FREEFORM, RICH])
def test_an_edit_keeps_the_rest_of_a_puzzle(path, puzzle):
    puzzle.save(path)
    before, entry = crossword.read_puzzle(path), puzzle.entries[0]
    tab = Tab.on(path).do("rebus", cell=entry.cells[0], text="q")
    assert crossword.read_puzzle(path) != before
    tab.do("rebus", cell=entry.cells[0], text=entry.letters[0])
    assert crossword.read_puzzle(path) == before


def test_a_second_tab_cannot_overwrite_the_first(path):
    first = Tab.on(path).draw("...")
    second = Tab(first.app, "second")
    first.type("cat")
    for action in ("type", "undo", "fill"):
        reply = second.post(action, cell=[0, 0], direction="across", text="dog")
        assert reply.status_code == 409 and "another tab" in reply.json["error"]
    second.refresh()
    assert second.type("b").rows == ["BAT"]
    assert first.post("undo").status_code == 409


def test_a_tab_is_not_put_behind_by_its_own_fill():
    tab = Tab.on().draw("CO.")
    revision = tab.state["revision"]
    tab.run("fill")
    assert tab.do("credit", name="title", text="Cots", revision=revision).rows != ["CO."]


@pytest.mark.parametrize(("choice", "word"), [("reload", "DOG"), ("save", "BAT")])
def test_another_programs_change_is_not_overwritten_unasked(path, choice, word):
    tab = Tab.on(path).draw("CAT")
    Tab.on(path).type("dog")
    assert tab.type("b").state["file"]["changed_outside"]
    assert Tab.on(path).rows == ["DOG"]
    assert not tab.do(choice, force=True).state["file"]["problem"]
    assert tab.rows == Tab.on(path).rows == [word]


def test_a_file_that_a_save_would_harm_needs_consent(path):
    crossword.Puzzle(["CAT"]).save(path)
    path.write_text(original := json.dumps(json.loads(path.read_text()) | {"publisher": "Us"}))
    tab = Tab.on(path)
    assert tab.state["file"]["unreadable"] == ["these fields are not kept: publisher"]
    assert tab.post("erase", cells=[[0, 0]]).status_code == 400
    tab.do("save")
    assert path.read_text() == original
    assert tab.do("consent").type("b").rows == Tab.on(path).rows == ["BAT"]


def test_a_failed_save_is_shown_and_can_be_tried_again(tmp_path):
    (folder := tmp_path / "gone").mkdir()
    tab = Tab.on(folder / "p.puz")
    folder.rmdir()
    assert "cannot be written" in tab.type("cat").state["file"]["problem"]
    folder.mkdir()
    assert not tab.do("save").state["file"]["problem"]
    assert Tab.on(folder / "p.puz").rows[0].startswith("CAT")


def test_an_upload_replaces_the_puzzle_and_names_no_file(path, tmp_path):
    crossword.Puzzle(["DOG"]).save(other := tmp_path / "other.puz")
    tab = Tab.on(path).draw("CAT")
    assert (
        "other.puz: is not a .puz" in tab.post("open", name="other.puz", content="").json["error"]
    )
    assert tab.post("open", name=str(other), content="").status_code == 400
    assert upload(tab, other).json["puzzle"]["grid"] == [list("DOG")]
    assert tab.do("undo").rows == ["CAT"]


def test_a_jpz_can_be_uploaded(tmp_path):
    (other := tmp_path / "other.jpz").write_text(JPZ, "utf-8")
    entries = upload(Tab.on(), other).json["puzzle"]["entries"]
    assert [entry["clue"] for entry in entries] == [
        e.clue for e in crossword.read_grid(other).entries
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.txt", None, "must end in .ipuz, .puz or .json"),
        ("nowhere/p.ipuz", None, "no such folder"),
        ("p.ipuz", "{", "is not a .puz, .ipuz or .json puzzle"),
        ("p.json", json.dumps(crossword.to_record(SEARCH)), "holds a word search"),
        ("p.json", '{"grid": [["A"]], "cspkit:editor": {"version": 2}}', "upgrade cspkit"),
    ],
    ids=["ending", "folder", "damaged", "word search", "newer"],
)
def test_a_file_that_cannot_be_edited_stops_the_command(cli, tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    done = cli("crossword", "edit", tmp_path / name, "--no-browser")
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost:81"},
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(path, headers):
    client, body = Tab.on(path).client, {"tab": "a", "revision": 0, "cells": [[0, 0]]}
    assert client.get("/secret/state", headers=headers).status_code == 403
    assert client.post("/secret/do/block", json=body, headers=headers).status_code == 403
    assert not path.exists()


def test_the_address_needs_its_secret():
    client = Tab.on().client
    for address in ("/", "/state", "/guess/", "/static/main.js", "/secret/static/../server.py"):
        assert client.get(address).status_code == 404


@pytest.mark.parametrize(
    ("action", "details"),
    [
        ("block", {}),
        ("block", {"cells": [[-1, 0]]}),
        ("block", {"cells": [[0, 15]]}),
        ("block", {"cells": [[0, 0, 0]]}),
        ("type", {"cell": [0, 0], "direction": "up", "text": "a"}),
        ("clue", {"slot": [3, 3, "across"], "text": "a"}),
        ("clue", {"slot": [0, 0, "across"], "text": "\ud800"}),
        ("credit", {"name": "grid", "text": "a"}),
        ("new", {"height": 256, "width": 3}),
        ("new", {"height": 2.5, "width": 3}),
        ("open", {"name": "p.puz", "content": "!"}),
        ("adopt", {"number": 1}),
        ("undo", {"revision": None}),
    ],
)
def test_a_bad_request_is_explained(path, action, details):
    reply = Tab.on(path).post(action, **details)
    assert reply.status_code == 400 and reply.json["error"] and not path.exists()


def test_the_same_words_have_the_same_grid_in_any_order_and_after_a_restart():
    def grid(words):
        tab = Tab.on()
        sheet = tab.client.post("/secret/worksheet", json={"text": "\n".join(words)}).json
        return tab.do("adopt", number=sheet["number"]).rows

    words = ["planet", "comet", "meteor", "saturn", "orbit"]
    assert grid(words) == grid(words[::-1])


@pytest.mark.parametrize("between", ["\t", ", ", "; ", " - ", ": "])
def test_a_worksheet_leaves_the_puzzle_and_its_file_alone(path, between):
    tab = Tab.on(path)
    lines = ["planet|It orbits", "comet|Icy", "", "moon|Ours", "meteor|It falls", "fizz|Hiss"]
    text = "\r\n".join(lines).replace("|", between)
    sheet = tab.client.post("/secret/worksheet", json={"text": text}).json
    assert sheet["summary"].startswith("4 of 5 words") and "FIZZ is left out" in sheet["notes"][0]
    pdf = tab.client.get(f"/secret/export.pdf?worksheet={sheet['number']}")
    assert pdf.data.startswith(b"%PDF") and not path.exists()
    assert tab.do("adopt", number=sheet["number"]).clues["COMET"] == "Icy"
    assert not tab.warnings
