"""Building the cases is over half of a check's work, so these tests share one set of them."""

from functools import cache

import pytest

from cspkit.teach.exercises import backtracking, checkers, min_conflicts, small_problems

CASES, TANGLED = cache(small_problems.cases), cache(small_problems.tangled_cases)


@pytest.fixture(autouse=True)
def shared_cases(monkeypatch):
    monkeypatch.setattr(checkers, "cases", CASES)
    for module in backtracking, min_conflicts:
        monkeypatch.setattr(module, "tangled_cases", TANGLED)
