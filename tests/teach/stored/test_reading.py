"""Opening saved traces and move logs. `version1/` holds files that release e7d84dd wrote."""

import json
from pathlib import Path

import pytest

import cspkit as csp
from cspkit import teach
from cspkit.puzzles import pencil
from cspkit.teach.playback.step_records import script_of
from tests.classroom import australia
from tests.teach.stored.test_writing import RUNS, STORED, opened

LEARNING = Path(__file__).parent / "version2" / "party.jsonl"
MORE = {
    "learning": lambda: csp.trace(
        csp.load("queens", n=4), algorithm="learning", inference="fc", all_solutions=True
    ),
    "conflicts": lambda: csp.trace(csp.load("queens", n=4), inference="none"),
    "puzzle": lambda: csp.trace(pencil.example("hashi")),
    "crossword": lambda: csp.trace(csp.load("crossword", grid="__ __", words="ab cd ac bd")),
    "swaps": lambda: csp.trace(csp.load("queens", n=8), backend="local", seed=2),
}


def scripts(playable):
    """What the player is given, but for AC-3's queue, which is not saved."""
    kept = json.loads(json.dumps(list(map(script_of, playable._recordings))))
    for script in kept:
        script.update(queue=None, records=[each | {"arc": None} for each in script["records"]])
    return kept


@pytest.mark.parametrize("name", [*RUNS, *MORE])
def test_a_saved_trace_opens_as_it_was(name, tmp_path):
    trace = (RUNS | MORE)[name]()
    trace.save(tmp_path / "saved.jsonl")
    again = teach.load_trace(tmp_path / "saved.jsonl")
    assert (again.status, again.complete, again.text()) == (
        trace.status,
        trace.complete,
        trace.text(),
    )
    assert again.json_lines() == trace.json_lines()
    assert scripts(again) == scripts(trace)


@pytest.mark.parametrize("path", [*sorted(STORED.glob("*.jsonl")), LEARNING], ids=lambda p: p.stem)
def test_stored_traces_open_whole(path):
    stored = opened(path.read_text(encoding="utf-8"))
    for old, new in zip(stored, opened(teach.load_trace(path).json_lines()), strict=True):
        assert {field: new[field] for field in old} == old


def test_only_learning_has_the_second_version():
    versions = [opened(run().json_lines())[0]["version"] for run in (RUNS["ac3"], MORE["learning"])]
    assert versions == [1, 2]
    learnt = [str(each) for each in teach.load_trace(LEARNING).events if each.kind == "learn"]
    assert learnt[0] == "Learn clause 1: Bob = no or Eve = no"


def test_an_old_file_does_not_pass_off_part_of_a_domain_as_the_whole():
    (script,) = scripts(teach.load_trace(STORED / "ac3.jsonl"))
    values = {x["name"]: script["domains"][x["domain"]] for x in script["variables"]}
    assert (values["WA"], values["SA"]) == (["green", "blue", "…"], ["red", "green", "blue"])


@pytest.mark.parametrize("name", ["ac3", "backjumping"])
def test_an_old_file_with_its_model_is_drawn_in_full(name):
    assert scripts(teach.load_trace(STORED / f"{name}.jsonl", australia())) == scripts(RUNS[name]())


def test_a_move_log_is_loaded_and_played():
    path, queens = STORED / "swaps.json", csp.load("queens", n=8)
    assert teach.load_log(path) == json.loads(path.read_text())
    alone, whole = teach.load_trace(path), teach.load_trace(path, queens)
    assert alone.text() == whole.text() and whole.status == "sat"
    assert csp.check(queens, whole.events[-1].assignment) == []
    assert all(bool(each.conflicted) == bool(each.conflicts) for each in whole.events[:-1])
    assert scripts(whole)[0]["board"] == {"kind": "queens"}


def test_a_log_with_an_objective_and_values_that_are_tuples():
    events = teach.load_trace(STORED / "objective.json").events
    assert [str(each) for each in events if each.is_solution][-1] == (
        "A solution: g[0,0] = 1, g[0,1] = 2, g[1,0] = 1, g[1,1] = 2 and corner = (0, 0)"
    )


def test_the_log_in_what_the_command_prints(cli, tmp_path):
    done = cli("solve", "queens", "--backend", "local", "--tune", "log=True", "--json")
    (tmp_path / "out.json").write_text(done.stdout)
    assert teach.load_log(tmp_path / "out.json")["events"][-1]["conflicts"] == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "line 1: is a trace of version 3.*upgrade"),
        ('"cspkit-trace"', '"other"', "line 1: is not the start of a trace"),
        ('"event": "end"', '"event": "ending"', "stops before the trace's end line"),
        ('"event": "jump"', '"event": "leap"', r"line \d+: .* kind 'leap'"),
        ('"variable": "Eve"', '"variable": "Eva"', r"line \d+: names 'Eva'.* no such variable"),
        ('"value": "yes"', '"value": "maybe"', r"line \d+: .* no such value of Ann"),
        ('"depth": 1', '"depth": 7', r"line \d+: is deeper"),
        ('"nodes": 1', '"nodes": "one"', r"line \d+: has 'one' where a whole number"),
        ('"number": 1', '"numero": 1', r"line \d+: .* lacks 'number'"),
        ('"replaced": 4', '"replaced": 40', "do not fit together"),
        ('"board": null', '"board": {"kind": "grid"}', "do not fit together"),
        ('"event": "learn",', '"event": "learn"', r"line \d+: is not JSON"),
        ('"events": ', '"events": 1', "counts 1.* events, but there are"),
    ],
)
def test_a_damaged_trace_is_refused(old, new, message, tmp_path):
    text = LEARNING.read_text(encoding="utf-8")
    assert old in text
    (tmp_path / "bad.jsonl").write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(csp.InputError, match=f"bad.jsonl.*{message}"):
        teach.load_trace(tmp_path / "bad.jsonl")


@pytest.mark.parametrize("load", [teach.load_log, teach.load_trace])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{'version': 1}", "line 1: is not JSON"),
        ('{"status": "sat"}', "has no move log; solve with log=True"),
        ('{"version": 2, "events": []}', "version 2"),
        ('{"version": 1, "events": [{"iteration": 0, "conflicts": 1}]}', "event 1 is not"),
        ('{"version": 1, "events": [{"iteration": 0, "beat": 1, "conflicts": 1}]}', "no start"),
    ],
)
def test_a_damaged_log_is_refused(load, text, message, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(csp.InputError, match=f"bad.json.*{message}"):
        load(tmp_path / "bad.json")


def test_another_model_is_refused():
    with pytest.raises(csp.InputError, match="line 2: names 'WA', but the model has no such"):
        teach.load_trace(STORED / "ac3.jsonl", csp.load("queens"))
    stricter = csp.load("queens", n=8)
    stricter.add(stricter["q"][0] == stricter["q"][1])
    with pytest.raises(csp.InputError, match="has a solution that breaks"):
        teach.load_trace(STORED / "swaps.json", stricter)
