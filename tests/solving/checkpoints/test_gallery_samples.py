"""The gallery's models keep their meaning, so checkpoints that e7d84dd wrote of them still open."""

import json
from pathlib import Path

import pytest

import cspkit as csp

SAMPLES = json.loads(Path(__file__).with_name("gallery-1.json").read_text())


@pytest.mark.parametrize("name", SAMPLES)
def test_a_finished_count_is_read_and_not_made_again(name, tmp_path):
    (checkpoint := tmp_path / "count.json").write_text(SAMPLES[name]["file"])
    solver = csp.Solver(csp.load(name))
    assert solver.count(checkpoint=checkpoint) == SAMPLES[name]["count"]
    assert solver.stats.nodes == 0
