"""Studies whose runs have real processes, and their journals."""

import json
import os
import shutil
import time
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cspkit as csp
from cspkit.analysis.comparing import journal, processes
from cspkit.backends.base import Backend
from cspkit.backends.registry import backend_named

SAMPLE = Path(__file__).with_name("journal-1.jsonl")
FILES = {
    "third.py": """
from fractions import Fraction
from pathlib import Path

import cspkit as csp
from most import MOST

def build():
    model = csp.Model()
    x = model.var("x", range(int(Path("least.txt").read_text()), MOST))
    model.maximize(x * Fraction(1, 3))
    return model
""",
    "most.py": "MOST = 6",
    "least.txt": "2",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_bytes(text.encode())


class WouldRun(Exception):
    pass


@pytest.fixture
def no_runs(monkeypatch):
    def refuse(*_):
        raise WouldRun

    return lambda: monkeypatch.setattr(processes, "_call", refuse)


def third(**keywords):
    keywords = {"backends": ["native"], "time_limit": 60, "journal": "runs.jsonl", **keywords}
    return csp.compare(["third.py"], **keywords)


class Hangs(Backend):
    name = "hangs"

    def solutions(self, query, budget):
        yield np.array([4])
        time.sleep(60)


class Dies(Backend):
    name = "dies"

    def solutions(self, query, budget):
        os._exit(9)


def test_a_hang_or_a_crash_costs_one_run(monkeypatch, no_runs):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.1)
    given = {"backends": [Hangs, Dies, "native"], "time_limit": 1.5, "workers": 2}
    study = third(**given)
    hung, died, sound = study.runs[0].comparison
    assert (hung.status, hung.objective, hung.complete) == ("killed", Fraction(4, 3), False)
    assert (died.status, died.note) == ("crashed", "ended with exit status 9")
    assert (sound.status, sound.objective, sound.bound) == ("optimal", *[Fraction(5, 3)] * 2)
    assert [each["solved"] for each in study.summary()] == [0, 0, 1] and study.agree
    no_runs()
    assert third(**given).records() == study.records()


def test_the_first_versions_journal_opens(no_runs):
    no_runs()
    shutil.copy(SAMPLE, "runs.jsonl")
    (row,) = third(backends={"renamed": "native"}).runs[0].comparison
    assert (row.label, row.status, row.objective) == ("renamed", "optimal", Fraction(5, 3))
    assert row.history[-1].bound == Fraction(5, 3) and row.maximize


@pytest.mark.parametrize(
    "change",
    [
        *FILES,
        {"time_limit": 61},
        {"seed": 1},
        {"question": "count"},
        {"memory_limit": 999},
        {"learning": False},
        {"parameters": {"n": 1}},
        lambda text: text[:-30],
        lambda text: text.replace('"optimal"', '"unsat"'),
    ],
)
def test_nothing_stale_or_damaged_is_used(change, no_runs):
    no_runs()
    Path("runs.jsonl").write_text((change if callable(change) else str)(SAMPLE.read_text()))
    if isinstance(change, str):
        Path(change).write_text(FILES[change] + " ")
    with pytest.raises(WouldRun):
        third(**change if isinstance(change, dict) else {})


def test_a_study_goes_on_after_a_half_written_line(no_runs):
    Path("runs.jsonl").write_text(SAMPLE.read_text() + '{"instance": "thi')
    study = third(backends=["native", "textbook"])
    assert len(Path("runs.jsonl").read_text().splitlines()) == 4
    no_runs()
    assert third(backends=["native", "textbook"]).records() == study.records()


def test_other_versions(no_runs, monkeypatch):
    no_runs()
    shutil.copy(SAMPLE, "runs.jsonl")
    monkeypatch.setattr(journal, "RELEASE", "99")
    with pytest.warns(UserWarning, match="runs that cspkit 0.1.0 made"):
        third()
    Path("runs.jsonl").write_text(SAMPLE.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(csp.InputError, match="another version"):
        third()


def test_a_model_in_memory_is_known_by_what_it_says(no_runs):
    def model(goal):
        made = csp.Model()
        getattr(made, goal)(made.var("x", range(3)))
        return made

    def study(instance):
        return csp.compare([instance], ["native"], journal="runs.jsonl")

    assert study(model("minimize")).runs[0].comparison[0].objective == 0
    no_runs()
    assert study(model("minimize")).complete
    with pytest.raises(WouldRun):
        study(model("maximize"))


def test_seeds_of_one_model_must_agree_but_not_those_of_a_random_one():
    class Fickle(backend_named("textbook")):
        def first(self, query, budget):
            return super().first(query, budget) if query.seed else None

    def random(seed):
        warnings.warn("mind this", stacklevel=1)
        model = csp.Model()
        model.add(model.var("x", range(2)) < seed)
        return model

    study = csp.compare({"fixed": ("queens", {"n": 4}), "random": random}, [Fickle], repeats=2)
    assert [run.comparison.status for run in study.runs] == ["unsat", "sat"] * 2
    assert [each.partition(":")[0] for each in study.disagreements] == ["fixed, seed 0"]
    assert "on random, seed 0 (unsat): mind this" in str(study)


def test_the_command_reports_a_bad_file_and_runs_the_rest(cli):
    Path("bad.xml").write_text("<instance")
    words = "compare", "queens:n=3", "bad.xml", "--backend", "native", "--journal", "runs.jsonl"
    done = cli(*words, "-o", "runs.csv", "-o", "runs.json", "-o", "tables.tex")
    assert done.returncode == 2 and "native on bad (error): bad.xml, line 1" in done.stdout
    assert "queens n=3,,native,native,unsat" in Path("runs.csv").read_text()
    assert json.loads(Path("runs.json").read_text().splitlines()[1])["instance"] == "bad"
    assert "bad" not in Path("runs.jsonl").read_text()
    assert cli(*words[:2], *words[3:], "--clock", "cpu").returncode == 0


def test_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    shape = {"n_workers": 1, "processes": False, "dashboard_address": None, "set_as_default": False}
    with distributed.Client(**shape) as client:
        assert third(executor=client).summary()[0]["solved"] == 1


@pytest.mark.skipif(not shutil.which("fzn-gecode"), reason="MiniZinc's Gecode is not installed")
def test_a_solver_of_minizincs():
    Path("best.mzn").write_text("int: n; var 1..n: x; constraint x mod 3 = 0; solve maximize x;")
    Path("any.mzn").write_text("var 1..9: x; var 1..9: y; constraint x * y = 12; solve satisfy;")
    instances = [("best.mzn", {"n": 10}), ("best.mzn", {"n": 2}), "any.mzn", "best.mzn", "third.py"]
    study = csp.compare(instances, ["minizinc:gecode"], time_limit=60, expected={"best n=10": 8})
    rows = [run.comparison[0] for run in study.runs]
    assert [row.status for row in rows] == ["optimal", "unsat", "sat", "error", "unsupported"]
    assert [moment.objective for moment in rows[0].history][-1] == rows[0].bound == 9
    assert "`n' must be defined" in rows[3].note and rows[0].backend.startswith("Gecode")
    assert [each is not None for each in study.times("minizinc:gecode")] == [0, 1, 1, 0, 0]
    assert study.disagreements == [
        "best n=10: minizinc:gecode reached 9, but the expected answer is 8"
    ]
    with pytest.raises(csp.InputError, match="--solvers"):
        csp.compare(instances, ["minizinc:unheard-of"])


@pytest.mark.skipif(not shutil.which("fzn-gecode"), reason="MiniZinc's Gecode is not installed")
def test_minizincs_errors_say_whether_the_model_or_the_library_is_at_fault():
    Path("library").mkdir()
    Path("library/fzn_all_different_int.mzn").write_text("")  # it hides the standard one
    Path("right.mzn").write_text('include "all_different.mzn"; var 1..2: x; solve satisfy;')
    Path("slip.mzn").write_text("var 1..2: x;\nconstraint x < y;")
    solver = {"backend": "minizinc:gecode", "flags": "-I library"}
    right, slip = csp.compare(["right.mzn", "slip.mzn"], [solver], time_limit=60).records()
    assert right["note"].endswith("flags=-Gstd")
    assert "slip.mzn, line 2: undefined identifier `y'" in slip["note"]
