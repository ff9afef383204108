"""Checkpoints that each format's own release wrote, finished and half done, must resume."""

import json
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import cspkit as csp
from tests.solving.checkpoints import sample_counts

COUNTS = sample_counts.OF_PLAIN_MODELS | sample_counts.OF_CODE
SAMPLES = {
    version: json.loads(Path(__file__).with_name(f"samples-{version}.json").read_text())
    for version in (1, 2)
}


def stored(version, name, stage, folder):
    (path := folder / "count").write_text(json.dumps(SAMPLES[version][name][stage]))
    return path


@pytest.mark.parametrize("stage", ["finished", "half done"])
@pytest.mark.parametrize("name", COUNTS)
@pytest.mark.parametrize("version", SAMPLES)
def test_a_stored_checkpoint_resumes(version, name, stage, tmp_path):
    if name in sample_counts.OF_CODE and sys.version_info[:2] != (3, 11):
        pytest.skip("it holds a digest of Python 3.11's bytecode")
    sample, path = SAMPLES[version][name], stored(version, name, stage, tmp_path)
    assert sample[stage]["version"] == version and set(sample[stage]["found"]) != {"0x0"}
    assert bool(sample[stage]["parts"]) == (stage == "half done")
    assert COUNTS[name](checkpoint=path) == sample["count"]
    assert json.loads(path.read_text())["fingerprint"] == SAMPLES[2][name][stage]["fingerprint"]


@pytest.mark.parametrize("stage", ["finished", "half done"])
@pytest.mark.parametrize("name", ["queens in a loop", "classes in a loop"])
def test_a_model_that_meant_something_else_is_refused(name, stage, tmp_path):
    count, path = sample_counts.IN_A_LOOP[name], stored(1, name, stage, tmp_path)
    before = path.read_text()
    with pytest.raises(csp.InputError, match="another model"):
        count(checkpoint=path)
    assert path.read_text() == before and count() != SAMPLES[1][name]["count"]


def test_no_sample_passes_for_another(tmp_path):
    names = [name for name in COUNTS if name != "dlx"]  # which counts what "native" does
    for version in SAMPLES:
        for name, other in pairwise(names):
            with pytest.raises(csp.InputError, match="another model"):
                COUNTS[name](checkpoint=stored(version, other, "finished", tmp_path))
