"""Counting across linear sums: the right answers, on models where it has work to do."""

from functools import partial

import pytest

from cspkit.backends.native import checking, free_search
from cspkit.backends.native.relaxation.relax import relax
from cspkit.engine.relaxation.steering import Steering
from tests.engine import sums


@pytest.fixture
def eager(monkeypatch):
    """Every learning search relaxes at once and never backs off. This lists their steerings."""
    made = []

    def steering_for(flat, scopes, network):
        made.append(Steering(network, partial(relax, flat, network.store.clock), 0, 2**50))
        return made[-1]

    monkeypatch.setattr(free_search, "steering_for", steering_for)
    monkeypatch.setattr(checking, "KNOWN", 100)
    return made


def test_answers_and_counts_are_those_of_brute_force(eager):
    for seed in range(40):
        sums.check(seed)
    assert sum(steering.failures for steering in eager) > 30
