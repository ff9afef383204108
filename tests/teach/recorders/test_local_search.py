"""The local backend's moves, as a trace records them."""

from itertools import combinations

import pytest

import cspkit as csp
from tests.classroom import australia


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
