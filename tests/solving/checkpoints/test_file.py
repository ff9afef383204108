import json
import math
import threading
from contextlib import suppress
from itertools import count

import pytest

import cspkit as csp
from cspkit.puzzles import queens
from cspkit.solving.parallel import scheduler

LIMIT = 3


def below_limit(value):
    return value < LIMIT


def small(test=lambda a, b: a < b, rows=((0, 1), (1, 2), (2, 3)), values=range(4)):
    model = csp.Model()
    x, y, z = model.array("v", 3, values)
    model.add(csp.Predicate(test, x, y), csp.Table([y, z], rows), csp.Predicate(below_limit, x))
    return model


def apart_by(gap):
    return lambda a, b: a + gap < b


def test_brief_runs_add_up_to_the_exact_count(tmp_path, monkeypatch):
    monkeypatch.setattr(scheduler, "BEFORE_STARTING", 0)
    path, model, counts = tmp_path / "count", queens.model(12), []
    for attempt in range(1, 100):
        backend = "dlx" if attempt == 2 else "native"  # the parts suit either
        try:
            total = csp.count(model, checkpoint=path, backend=backend, time_limit=0.01 * attempt)
            break
        except csp.LimitReached as cut:
            counts.append(cut.count)
    assert total == 14_200
    assert counts and max(counts) <= total
    solver = csp.Solver(model)
    assert solver.count(checkpoint=path) == total and solver.stats.nodes == 0


@pytest.mark.parametrize(
    "other",
    [
        lambda: (small(test=lambda a, b: a <= b), {}),
        lambda: (small(rows=[(0, 1), (1, 2), (2, 2)]), {}),
        lambda: (small(values=range(5)), {}),
        lambda: (small(), {"on": "v[0]"}),
        lambda: (small(), {"assume": {"v[0]": 0}}),
        lambda: (small(), {"forbid": {"v[0]": [0]}}),
    ],
)
def test_another_question_is_refused(other, tmp_path):
    path = tmp_path / "count"
    assert csp.count(small(), checkpoint=path) == csp.count(small(), checkpoint=path) == 3
    before, (model, keywords) = path.read_text(), other()
    with pytest.raises(csp.InputError, match="another model"):
        csp.count(model, checkpoint=path, **keywords)
    assert path.read_text() == before


def test_what_a_predicate_refers_to_is_covered(tmp_path, monkeypatch):
    csp.count(small(apart_by(0)), checkpoint=tmp_path / "count")
    with pytest.raises(csp.InputError, match="another model"):
        csp.count(small(apart_by(1)), checkpoint=tmp_path / "count")
    monkeypatch.setitem(globals(), "LIMIT", 1)
    with pytest.raises(csp.InputError, match="another model"):
        csp.count(small(apart_by(0)), checkpoint=tmp_path / "count")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: "my notes", "not a cspkit checkpoint"),
        (lambda text: text[:50], "damaged"),
        (lambda text: text.replace('"0x3"', '"0x4"'), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "format 99"),
    ],
)
def test_a_spoilt_file_is_refused_and_kept(spoil, message, tmp_path):
    path = tmp_path / "count"
    csp.count(small(), checkpoint=path)
    path.write_text(spoilt := spoil(path.read_text()))
    with pytest.raises(csp.InputError, match=message):
        csp.count(small(), checkpoint=path)
    assert path.read_text() == spoilt


def test_what_cannot_be_kept_is_refused(tmp_path, cli):
    lock = threading.Lock()
    with pytest.raises(csp.ModelError, match="cannot tell"):
        csp.count(small(lambda a, b: bool(lock), values=range(300)), checkpoint=tmp_path / "count")
    with pytest.raises(csp.ModelError, match="native or dlx"):
        csp.count(small(), backend="textbook", checkpoint=tmp_path / "count")
    assert (
        "cannot be written" in cli("queens", 8, "--count", "--checkpoint", tmp_path / "a/b").stderr
    )
    assert "add --count" in cli("solve", "queens", "--checkpoint", tmp_path / "count").stderr


def with_hidden_factors():
    model = queens.model(7)
    model.add(csp.AllDifferent(model.array("hidden", 9, range(9))))
    model.add(csp.AllDifferent(model.array("other", 3, range(3))))
    return model


@pytest.mark.parametrize("shown", [["q"], ["q", "other"], ["other"], None])
@pytest.mark.parametrize("pieces", [1, 3])
def test_a_count_of_factors_can_stop_after_any_part(shown, pieces, tmp_path, monkeypatch):
    """One factor's projection can be that of the whole question, and must not pass for it."""
    model, here, allowed = with_hidden_factors(), scheduler.Scheduler._here, iter([])
    on = shown and [model[name] for name in shown]

    def one_part_a_run(self, task):
        if next(allowed, None) is None:
            raise csp.LimitReached
        return here(self, task._replace(patience=-1 if task.whole else math.inf))

    monkeypatch.setattr(scheduler.Scheduler, "_here", one_part_a_run)
    monkeypatch.setattr(scheduler.Scheduler, "marked", lambda self, parts: parts)
    monkeypatch.setattr(scheduler, "PARTS_A_WORKER", pieces)
    for _ in range(20):
        allowed = iter([True])
        with suppress(csp.LimitReached):
            assert csp.count(model, on, checkpoint=tmp_path / "count") == csp.count(model, on)
            return
    pytest.fail("the count never ended")


def test_a_part_that_outlasts_a_run_is_divided_by_the_next(tmp_path):
    def stop_in_a_part(stats):
        if "split" in stats.details and next(calls):
            raise csp.LimitReached

    calls = count()
    with pytest.raises(csp.LimitReached):
        csp.count(queens.model(18), checkpoint=tmp_path / "count", progress=stop_in_a_part)
    assert any(part["overdue"] for part in json.loads((tmp_path / "count").read_text())["parts"])
