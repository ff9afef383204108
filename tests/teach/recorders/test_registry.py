"""Which recorder serves each backend's name."""

import pytest

import cspkit as csp
from cspkit.backends.textbook.events import Solved
from cspkit.teach.recorders.recording import Recording
from cspkit.teach.recorders.registry import RECORDERS
from tests.classroom import australia


@pytest.mark.parametrize(
    ("keywords", "shown"),
    [
        ({}, "dlx"),
        ({"backend": "dlx", "seed": 1}, "dlx"),
        ({"inference": "fc"}, "textbook"),
        ({"backend": "native"}, "textbook"),
        ({"backend": "local"}, "local"),
    ],
)
def test_a_trace_says_whose_search_it_shows(keywords, shown):
    trace = csp.trace(csp.ExactCover(["ab", "c", "a", "bc"]), **keywords)
    assert (trace.stats.backend, trace.status) == (shown, "sat")


def test_another_backend_is_one_entry(monkeypatch):
    class Answer(Recording):
        backend, settings = "python-constraint", "the answer alone"

        def run(self, settings, query, budget):
            yield Solved({self.problem.find("WA"): "red"})

    monkeypatch.setitem(RECORDERS, "python-constraint", (Answer,))
    trace = csp.trace(australia(), backend="python-constraint")
    assert trace.text().startswith("the answer alone\nA solution: WA = red\n")
    with pytest.raises(csp.ModelError, match="python-constraint backend takes no algorithm"):
        csp.trace(australia(), backend="python-constraint", inference="fc")
