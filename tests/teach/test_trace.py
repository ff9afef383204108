"""Traces: what they record, how they end, and their exports."""

import json

import pytest

import cspkit as csp
from tests.classroom import australia, listed, queens_by_pairs, random_model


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


def test_a_trace_of_long_domains_is_cut_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr("cspkit.teach.recorders.recording.LISTED_PER_EVENT", 0.0001)
    assert "more values than" in csp.trace(queens_by_pairs(8)).ending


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


def test_json_lines_hold_names_and_plain_values():
    model = csp.Model()
    a, b = model.var("a", [(0, 1), (1, 1)]), model.var("b", [(0, 1), frozenset()])
    model.add(a == b, name="same")
    records = [json.loads(line) for line in csp.trace(model).json_lines().splitlines()]
    assert (records[0]["format"], records[0]["version"]) == ("cspkit-trace", 1)
    assert records[2]["arc"] == {"variable": "a", "others": ["b"], "relation": "same"}
    assert records[2]["removed"] == [[1, 1]]
    assert records[-2]["assignment"] == {"a": [0, 1], "b": [0, 1]}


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
