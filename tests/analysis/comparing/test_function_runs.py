"""A function as a solver of a comparison."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cspkit as csp
from cspkit.analysis.comparing import function_runs
from cspkit.analysis.comparing.instances import Instance


def row_of(said, question="one"):
    def solver(instance):
        if isinstance(said, Exception):
            raise said
        return said

    settings = {"backend": solver, "time_limit": 1, "seed": 3}
    return function_runs.run(Instance("one", 1), "mine", question, settings)


REACHED = {"objective": np.int64(7), "maximize": True}


@pytest.mark.parametrize(
    ("said", "question", "status", "complete", "figures"),
    [
        ("sat", "one", "sat", True, (None, None, None)),
        ("unsat", "one", "unsat", True, (None, None, None)),
        ("unknown", "one", "unknown", False, (None, None, None)),
        ({"status": "sat", "complete": False}, "one", "sat", False, (None, None, None)),
        ({"status": "unsat", "complete": False}, "one", "unknown", False, (None, None, None)),
        ({"status": "optimal", "complete": False, **REACHED}, "one", "sat", False, (None, 7, None)),
        ({"status": "unknown", "complete": True}, "one", "unknown", False, (None, None, None)),
        ({"status": "sat", "bound": 9, **REACHED}, "one", "sat", False, (None, 7, 9)),
        ({"status": "optimal", **REACHED}, "one", "optimal", True, (None, 7, 7)),
        ("sat", "count", "sat", False, (1, None, None)),
        ("unsat", "count", "unsat", True, (0, None, None)),
        ({"status": "sat", "count": 4}, "count", "sat", True, (4, None, None)),
        ({"status": "sat", "count": 4, "complete": False}, "count", "sat", False, (4, None, None)),
        (subprocess.TimeoutExpired("it", 1), "one", "unknown", False, (None, None, None)),
        (csp.LimitReached(), "one", "unknown", False, (None, None, None)),
        (csp.Unsupported("no"), "one", "unsupported", False, (None, None, None)),
        (csp.WrongAnswer("no"), "one", "wrong", False, (None, None, None)),
        (FileNotFoundError("java"), "one", "error", False, (None, None, None)),
    ],
)
def test_what_it_says(said, question, status, complete, figures):
    row = row_of(said, question)
    assert (row.status, row.complete) == (status, complete)
    assert (row.count, row.objective, row.bound) == figures


@pytest.mark.parametrize(
    ("said", "message"),
    [
        (None, "must return 'sat'"),
        ("SATISFIABLE", "must return 'sat'"),
        ({"objective": 3}, "must return 'sat'"),
        ("optimal", "needs an objective"),
        ({"status": "unsat", **REACHED}, "needs an objective"),
        ({"status": "sat", "objective": 3}, "give maximize"),
        ({"status": "sat", "objective": "3"}, "objective must be a number"),
        ({"status": "sat", "seconds": float("nan")}, "seconds must be a number"),
        ({"status": "sat", "count": 0}, "does not go with sat"),
        ({"status": "sat", "solution": {1, 2}}, "JSON"),
    ],
)
def test_an_answer_that_makes_no_sense(said, message):
    with pytest.raises(csp.ModelError, match=message):
        row_of(said)


def test_mistakes_are_met_before_any_run():
    def solver(instance): ...

    for setting, message in ({"depth": 3}, "solver is given.*depth"), ({"prepare": 3}, "prepare"):
        with pytest.raises(csp.ModelError, match=message):
            csp.compare(["queens"], [{"backend": solver, **setting}])
    with pytest.raises(csp.ModelError, match="an instance is a file"):
        csp.compare([3], [solver, "native"])
    with pytest.raises(csp.ModelError, match="list of instances"):
        csp.compare(csp.Model(), [solver])


def test_it_is_checked_against_the_backends():
    def boasts(name, n, seed):
        return {"status": "optimal", "objective": n + seed, "maximize": False}

    def vague(name, n):
        return "sat"

    def invents(name, n):
        return {"status": "optimal", "objective": 5, "maximize": False}

    solvers = ["native", boasts, vague, invents]
    study = csp.compare([("golomb", {"n": 4})], solvers, seed=3)
    assert [each.removeprefix("golomb n=4, seed 3: ") for each in study.disagreements] == [
        "native says that 6 is optimal, but invents reached 5",
        "boasts says that 7 is optimal, but native reached 6",
        "invents's solution is unchecked, so it or native may be wrong",
    ]
    assert [each["solved"] for each in study.summary()] == [0, 0, 0, 0]
    assert [each["best"] for each in study.summary()] == [0, 0, 0, 0]


def test_another_program_on_a_file_of_its_own_kind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def note(path):
        with open("starts", "a") as starts:
            starts.write("x")

    def program(path, time_limit):
        code = "import sys; print(open(sys.argv[1]).read())"
        command = [sys.executable, "-S", "-c", code, path]
        return {"status": subprocess.check_output(command, text=True).strip(), "limit": time_limit}

    for text, starts in ("sat", "x"), ("sat", "x"), ("unsat", "xx"):
        Path("a.cnf").write_text(text)
        study = csp.compare(["a.cnf"], [{"backend": program, "prepare": note}], journal="runs")
        row = study.runs[0].comparison["program"]
        assert (row.status, row.stats.details) == (text, {"limit": 10})
        assert Path("starts").read_text() == starts
