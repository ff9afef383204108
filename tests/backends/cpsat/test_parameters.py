"""CP-SAT's own parameters reach it, and none of them makes an answer claim too much."""

import json
import re

import pytest
from ortools.sat.python import cp_model

import cspkit as csp


def solve(model=None, **keywords):
    return csp.solve(model or csp.load("queens", n=6), backend="cpsat", **keywords)


@pytest.mark.parametrize(
    ("name", "value", "logged"),
    [
        ("linearization_level", 0, "linearization_level: 0"),
        ("cp_model_presolve", False, "cp_model_presolve: false"),
        ("cp_model_presolve", "false", "cp_model_presolve: false"),
        ("search_branching", "FIXED_SEARCH", "search_branching: FIXED_SEARCH"),
        ("search_branching", cp_model.FIXED_SEARCH, "search_branching: FIXED_SEARCH"),
        ("max_time_in_seconds", 30, "max_time_in_seconds: 30"),
        ("ignore_subsolvers", "core,max_lp", 'ignore_subsolvers: "max_lp"'),
    ],
)
def test_a_parameter_shows_in_the_log(name, value, logged):
    lines = []
    assert solve(log=lines.append, **{name: value})
    assert any(logged in line for line in lines) and "status: OPTIMAL" in lines


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"linearisation_level": 2}, "did you mean 'linearization_level'"),
        ({"zzz": 2}, "unknown keyword 'zzz'"),
        ({"linearization_level": "high"}, "must be a whole number, not 'high'"),
        ({"linearization_level": 1.5}, "must be a whole number"),
        ({"linearization_level": None}, "must be a whole number"),
        ({"cp_model_presolve": "perhaps"}, "must be True or False"),
        ({"search_branching": "best"}, "must be one of AUTOMATIC_SEARCH, FIXED_SEARCH"),
        ({"max_time_in_seconds": -1}, "CP-SAT refuses max_time_in_seconds=-1"),
        ({"num_workers": 8}, "write workers="),
        ({"enumerate_all_solutions": True}, "ask for solutions or count"),
        ({"fix_variables_to_their_hinted_value": True}, "write assume="),
        ({"presolve_inclusion_work_limit": 10**8}, "can make answers wrong"),
        ({"debug_crash_on_bad_hint": True}, "can end the process"),
        ({"use_combined_no_overlap": True}, "crashes"),
        ({"log": "file.txt"}, "log must be True, False or a function"),
    ],
)
def test_a_slip_is_refused_before_any_work(keywords, message):
    with pytest.raises(csp.ModelError, match=message):
        csp.Solver(csp.Model(), backend="cpsat", **keywords)


def test_a_parameter_needs_its_backend():
    with pytest.raises(csp.ModelError, match="needs backend='cpsat'"):
        csp.solve(csp.Model(), linearization_level=2)


@pytest.mark.parametrize(
    "limit",
    [
        {"relative_gap_limit": 0.9},
        {"absolute_gap_limit": 1000},
        {"stop_after_first_solution": True},
        {"max_number_of_conflicts": 20},
        {"stop_after_presolve": True},
    ],
)
def test_a_limit_proves_no_optimum(limit):
    result = solve(csp.load("golomb", n=9), **limit)
    assert not result.complete and result.bound < 44


def test_a_proof_reports_its_conflicts():
    stats = solve(csp.load("golomb", n=7)).stats
    assert stats.conflicts == stats.failures > 0 and stats.restarts > 0


def test_listing_takes_only_what_keeps_it_exact():
    model = csp.load("queens", n=6)
    assert csp.count(model, backend="cpsat", linearization_level=2, cp_model_presolve=False) == 4
    with pytest.raises(csp.ModelError, match="with interleave_search, CP-SAT may miss solutions"):
        csp.count(model, backend="cpsat", interleave_search=True)
    with pytest.raises(csp.LimitReached):
        csp.count(model, backend="cpsat", max_number_of_conflicts=1)


def test_the_commands_log_stays_out_of_its_results(cli):
    command = "solve queens --json --backend cpsat --tune log=true --tune linearization_level=0"
    done = cli(*command.split())
    assert json.loads(done.stdout)["status"] == "sat" and "linearization_level: 0" in done.stderr


def overfull_roster():
    """84 shifts to cover, and five nurses who may work 16 each."""
    model = csp.Model()
    shift = model.array("shift", (5, 28), range(4))
    model.add(csp.Count(day, kind) >= 1 for day in shift.T for kind in (1, 2, 3))
    model.add(csp.Count(nurse, 0) >= 12 for nurse in shift)
    model.add((shift[:, :-1] == 3).implies(shift[:, 1:] != 1))
    return model


def level_of(model, **keywords):
    lines = []
    solve(model, log=lines.append, stop_after_presolve=True, **keywords)
    return re.search(r"linearization_level: (\d)", " ".join(lines))[1]


def test_the_relaxation_follows_the_models_structure_unless_it_is_set():
    models = [*map(csp.load, ("job_shop", "queens", "salesman")), overfull_roster()]
    assert [level_of(model) for model in models] == ["0", "1", "2", "2"]
    assert level_of(models[0], linearization_level=2) == "2"
    assert solve(overfull_roster(), max_number_of_conflicts=1000).status == "unsat"
