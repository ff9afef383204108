"""The manual's plan of a course has every lesson and exercise, and its traces can be made."""

import re
import shlex
from pathlib import Path

import pytest

from cspkit.teach.exercises.catalogue import EXERCISES

ROOT = Path(__file__).parents[2]
PLAN = (ROOT / "docs" / "teaching.md").read_text("utf-8").partition("\n## A course")[2]


def test_every_notebook_and_exercise_has_its_week():
    notebooks = {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert set(re.findall(r"notebooks/(\S+\.ipynb)", PLAN)) == notebooks
    assert set(re.findall(r"[ |]`([\w-]+)`[,; ](?=.*\|$)", PLAN, re.M)) == set(EXERCISES)


@pytest.mark.parametrize("command", re.findall(r"`cspkit (trace [^`]+)`", PLAN))
def test_a_lectures_trace_runs_to_its_end(command, cli, tmp_path):
    done = cli(*shlex.split(command), "-o", tmp_path / "lecture.html")
    assert all(line.startswith(("Finished", "Stopped")) for line in done.stderr.splitlines())
    assert (tmp_path / "lecture.html").stat().st_size > 0
