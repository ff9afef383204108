"""Traces: what they record, how they end, and their exports."""

import io
import json
from itertools import combinations
from random import Random

import pytest
from PIL import Image

import cspkit as csp
from cspkit.teach.moment import Moment
from cspkit.teach.script import script_of
from tests.classroom import FIVE_ITEMS, australia, listed, queens_by_pairs, random_model


def script(model, **keywords):
    return script_of(csp.trace(model, **keywords)._recordings[0])


def test_a_trace_tells_the_story_of_ac3():
    trace = csp.trace(australia(), assume={"WA": "red", "Q": "green"})
    assert "blue leaves NSW: SA has no value that allows it" in map(str, trace.events)
    assert (trace.status, trace.complete, trace.events[-1].kind) == ("unsat", True, "wipeout")


@pytest.mark.parametrize("seed", range(20))
def test_a_trace_is_the_search_that_the_backend_makes(seed):
    model = random_model(seed)
    found, stats = listed(model, inference="fc")
    trace = csp.trace(model, inference="fc", all_solutions=True)
    assert [tuple(e.assignment.values()) for e in trace.events if e.kind == "solved"] == found
    assert sum(e.kind == "assign" for e in trace.events) == trace.stats.nodes == stats.nodes


def test_a_cut_trace_says_so_and_never_reads_as_unsat():
    model = queens_by_pairs(3)
    whole = csp.trace(model, inference="none")
    assert csp.trace(model, inference="none", max_events=len(whole.events)).status == "unsat"
    for cut in csp.trace(model, inference="none", max_events=5), csp.trace(model, time_limit=0):
        assert (cut.status, cut.complete) == ("unknown", False)
        assert "Cut short" in cut.text() and "Cut short" in cut.html()
        assert json.loads(cut.json_lines().splitlines()[-1])["complete"] is False


def test_inference_alone_proves_only_what_it_refutes():
    assume = {"WA": "red", "Q": "green"}
    for inference, status in [("fc", "unknown"), ("ac3", "unsat")]:
        trace = csp.trace(australia(), algorithm="propagate", inference=inference, assume=assume)
        assert (trace.status, trace.complete, trace.stats.nodes) == (status, True, 0)


def test_algorithm_x_on_five_items(tmp_path):
    (tmp_path / "five.dlx").write_text(FIVE_ITEMS)
    events = csp.trace(csp.load(tmp_path / "five.dlx")).events
    assert [str(e) for e in events if e.kind in ("try", "found", "stuck")] == [
        "For item 1, try option A (1 3)",
        "For item 4, try option C (2 4)",
        "For item 5, try option F (5)",
        "A cover: options A, C and F",
        "For item 1, try option B (1 4 5)",
        "A dead end: items 2 and 3 have no options left",
    ]


@pytest.mark.parametrize("seed", range(60))
def test_algorithm_x_finds_the_covers_that_dlx_does_in_the_same_order(seed):
    random = Random(seed)
    options = [
        dict.fromkeys(random.sample(range(5), random.randint(1, 2)))
        | {item: random.choice([None, "r", "g"]) for item in random.sample("xy", seed % 3)[:1]}
        for _ in range(random.randint(6, 14))
    ]
    cover = csp.ExactCover(options, primary=range(5), secondary="xy")
    trace = csp.trace(cover)
    found = [sorted(each.name for each in e.options) for e in trace.events if e.kind == "found"]
    assert found == [cover.chosen(s) for s in csp.solutions(cover, backend="dlx", method="links")]


def test_a_cover_with_more_to_it_is_not_given_to_algorithm_x():
    cover = csp.ExactCover({"A": [1], "B": [1]})
    cover.add(cover.option("A") == 0)
    assert csp.trace(cover, all_solutions=True).stats.solutions == 1
    with pytest.raises(csp.Unsupported, match="leave the backend out"):
        csp.trace(cover, backend="dlx")


@pytest.mark.parametrize("seed", range(4))
def test_the_swaps_of_local_search_replay_to_its_answer(seed):
    model = csp.load("queens", n=12)
    events = csp.trace(model, backend="local", seed=seed).events
    assert [events[0].kind, events[-1].kind] == ["place", "solved"]
    column = dict(events[0].assignment)
    for event in events[:-1]:
        column.update(getattr(event, "changes", None) or event.assignment)
        pairs = combinations(column, 2)
        attacks = [(x, y) for x, y in pairs if abs(column[x] - column[y]) in (0, y.id - x.id)]
        assert {x.id for x in event.conflicted} == {x.id for pair in attacks for x in pair}
        assert bool(event.conflicts) == bool(attacks)
    assert list(column.values()) == list(csp.solve(model, backend="local", seed=seed)["q"])


def test_local_search_that_gives_up_is_cut_short():
    trace = csp.trace(australia(("red", "green")), backend="local", max_events=50)
    assert (trace.status, trace.complete) == ("unknown", False) and "gave up" in trace.ending


def test_a_trace_of_long_domains_is_cut_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr("cspkit.teach.recording.LISTED_PER_EVENT", 0.0001)
    assert "more values than" in csp.trace(queens_by_pairs(8)).ending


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


def test_inference_alone_claims_no_solution_from_single_values_that_clash():
    model = csp.Model()
    model.add(model.var("a", [1]) != model.var("b", [1]))
    assert csp.trace(model, algorithm="propagate", inference="none").status == "unknown"


def test_the_text_of_a_sudoku_tries_no_given():
    trace = csp.trace(csp.load("sudoku"), inference="fc")
    text = trace.text()
    assert "r1c3 = 7 is given" in text and "Try r1c3" not in text and "grid[" not in text
    assert f"({text.count('Try ')} nodes, 29 givens set" in text
    assert text.count("Try ") + 29 == trace.stats.nodes


def test_a_crosswords_grid_is_recovered_from_its_crossings():
    model = csp.load("crossword")
    starts = [slot[0] for slot in script(model)["board"]["slots"]]
    assert [f"{row},{column}" for row, column in starts] == [x.name[:3] for x in model.variables]


def test_json_lines_hold_names_and_plain_values():
    model = csp.Model()
    a, b = model.var("a", [(0, 1), (1, 1)]), model.var("b", [(0, 1), frozenset()])
    model.add(a == b, name="same")
    records = [json.loads(line) for line in csp.trace(model).json_lines().splitlines()]
    assert (records[0]["format"], records[0]["version"]) == ("cspkit-trace", 1)
    assert records[2]["arc"] == {"variable": "a", "others": ["b"], "relation": "same"}
    assert records[2]["removed"] == [[1, 1]]
    assert records[-2]["assignment"] == {"a": [0, 1], "b": [0, 1]}


@pytest.mark.parametrize("name", ["australia", "queens", "sudoku", "crossword", "cover"])
def test_an_animation_moves_and_keeps_to_its_cap(name):
    model = csp.ExactCover(["ab", "c", "a", "bc"]) if name == "cover" else csp.load(name)
    gif = Image.open(io.BytesIO(csp.trace(model, max_events=300).gif(max_frames=4)))
    assert 2 < gif.n_frames <= 4


def test_an_animations_state_is_the_searchs():
    model, shown = queens_by_pairs(5), []
    moment = Moment(script(model, inference="fc", all_solutions=True))
    for at in range(1, len(moment.script["steps"]) + 1):
        moment.advance(at)
        if moment.event["kind"] == "select":
            for (i, a), (j, b) in combinations(moment.assigned.items(), 2):
                assert abs(a - b) not in (0, abs(i - j))
            shown.append(moment.remaining(moment.event["variable"]))
    events = csp.trace(model, inference="fc", all_solutions=True).events
    assert shown == [list(e.values) for e in events if e.kind == "select"]


def test_what_cannot_be_traced_is_explained(tmp_path):
    with pytest.raises(csp.Unsupported, match="trace a smaller one"):
        csp.trace(csp.load("queens", n=10**7))
    with pytest.raises(csp.ModelError, match="has no trace"):
        csp.trace(australia(), backend="cpsat")
    with pytest.raises(csp.ModelError, match=r"end it in \.html"):
        csp.trace(australia()).save(tmp_path / "trace.doc")


def test_lcv_says_what_each_value_rules_out():
    """Russell and Norvig's example: blue for Q would also take the last value of SA."""
    given = {"WA": "red", "NT": "green"}
    model = csp.load("australia")
    model.branch_on([model[name] for name in ("WA", "NT")])
    model.branch_on([model["Q"]])
    events = csp.trace(model, assume=given, inference="fc", order="lcv").events
    choice = [event for event in events if event.kind == "select"][2]
    assert str(choice).endswith("it can be red (rules out 1) or blue (rules out 2)")


def test_min_conflicts_says_when_a_value_stays():
    start, *moves, _ = csp.trace(csp.load("queens"), algorithm="min-conflicts", seed=1).events
    values = dict(start.assignment)
    for move in moves:
        ((x, value),) = move.changes.items()
        assert (move.kind == "stay") == (values[x] == value) == str(move).startswith("Keep")
        values[x] = value
    assert {move.kind for move in moves} == {"move", "stay"}
