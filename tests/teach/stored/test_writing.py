"""Trace lines are a stored format. `version1/` holds lines that release e7d84dd wrote."""

import json
from pathlib import Path

import pytest

import cspkit as csp
from tests.classroom import australia, queens_by_pairs

STORED = Path(__file__).parent / "version1"
GIVEN = {"WA": "red", "Q": "green"}
OPTIONS = [
    {"p": None, "x": "r"},
    {"q": None, "x": "g"},
    {"q": None, "x": "r"},
    {"p": None, "x": "b"},
]

RUNS = {
    "ac3": lambda: csp.trace(australia(), assume=GIVEN, title="Austrália"),
    "cutset": lambda: csp.trace(australia(), algorithm="cutset", order="lcv"),
    "backjumping": lambda: csp.trace(
        australia(),
        algorithm="backjumping",
        inference="none",
        select="first",
        assume={"T": "red", **GIVEN},
    ),
    "frontier": lambda: csp.trace(queens_by_pairs(4), algorithm="breadth-first"),
    "min-conflicts": lambda: csp.trace(
        queens_by_pairs(8), algorithm="min-conflicts", seed=1, max_events=12
    ),
    "cover": lambda: csp.trace(csp.ExactCover(OPTIONS, primary="pq", secondary="x")),
}


def opened(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("name", RUNS)
def test_stored_lines_open_whole_and_todays_are_read_the_same_way(name):
    stored = opened((STORED / f"{name}.jsonl").read_text(encoding="utf-8"))
    assert (stored[0]["format"], stored[0]["version"]) == ("cspkit-trace", 1)
    assert stored[-1]["event"] == "end"
    for old, new in zip(stored, opened(RUNS[name]().json_lines()), strict=True):
        assert isinstance(new.pop("text", ""), str)  # a sentence may be reworded
        old.pop("text", None)
        assert {field: new[field] for field in old} == old
