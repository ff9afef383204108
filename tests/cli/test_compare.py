"""`cspkit compare`."""

import json

import pytest

from cspkit.backends.registry import BACKENDS

SIX = ("compare", "queens", "-p", "n=6")


def test_a_table_and_a_verdict(cli):
    done = cli(*SIX)
    assert done.returncode == 0
    assert done.stdout.count("4 solutions") == 5 and "agree on solution sets" in done.stdout


def test_json(cli):
    record = json.loads(cli(*SIX, "--backend", "cpsat,Textbook", "--count", "--json").stdout)
    assert (record["status"], record["complete"], record["agree"]) == ("sat", True, True)
    assert record["count"] == 4 and record["stats"].keys() >= {"seconds", "nodes"}
    assert [row["backend"] for row in record["rows"]] == ["cpsat", "textbook"]


def test_disagreement_is_status_4(cli, monkeypatch):
    monkeypatch.setitem(BACKENDS, "cpsat", "tests.analysis.comparing.test_compare:Loses")
    done = cli(*SIX, "--backend", "cpsat", "--backend", "textbook", "--json")
    assert done.returncode == 4
    assert json.loads(done.stdout)["disagreements"][0]["witness"] == {"q": [2, 5, 1, 4, 0, 3]}


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("-p", "n=3", "--backend", "cpsat,textbook"), 1),
        (("--backend", "gecode"), 2),
        (("--one", "--count"), 2),
        (("-p", "n=30", "--count", "--backend", "cpsat,textbook", "--time-limit", 0.05), 3),
    ],
)
def test_exit_statuses(cli, arguments, status):
    assert cli("compare", "queens", *arguments).returncode == status


def test_settings_run_on_the_named_backends(cli):
    settings = "--count", "--setting", "inference=none", "--setting", "inference=fc"
    record = json.loads(cli(*SIX, *settings, "--backend", "native,textbook", "--json").stdout)
    assert [(row["label"], row["backend"], row["stats"]["nodes"]) for row in record["rows"]] == [
        ("native none", "native", 894),
        ("native fc", "native", 118),
        ("textbook none", "textbook", 894),
        ("textbook fc", "textbook", 118),
    ]
    header = cli(*SIX, *settings, "--backend", "textbook").stdout.splitlines()[0]
    assert header.startswith("setting") and header.endswith("checks")


def test_every_backend_answers_whether_or_not_it_can_use_workers(cli):
    done = cli(*SIX, "--workers", 2)
    assert done.returncode == 0 and done.stdout.count("4 solutions") == 5


def test_a_table_is_not_written_under_another_formats_name(cli, tmp_path):
    for command in SIX, ("explain", "australia", "--structure"):
        assert cli(*command, "-o", tmp_path / "a.jpg").returncode == 2
    assert not list(tmp_path.iterdir())


def test_a_clock_that_a_solver_lacks_is_refused_before_any_run(cli, tmp_path):
    words = "--backend", "native,minizinc:gecode", "--clock", "cpu", "--journal", tmp_path / "runs"
    done = cli(*SIX, *words)
    assert done.returncode == 2 and "no CPU time" in done.stderr and not list(tmp_path.iterdir())
