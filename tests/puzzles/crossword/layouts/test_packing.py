import importlib.util
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from cspkit.engine.clock import Clock
from cspkit.puzzles.crossword.layouts import packing as layout


@pytest.mark.parametrize("frame", [(9, 9), (3, 64), (63, 2), (1, 6)])
def test_interpreted_where_a_bad_index_raises_it_finds_the_same(frame):
    source = Path(layout.__file__).with_name("packing.py")
    spec = importlib.util.spec_from_file_location("interpreted_layout", source)
    interpreted = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(interpreted)
    chance = random.Random(1)
    spellings = [chance.choices(range(5), k=chance.randint(2, 6)) for _ in range(14)]
    found = []
    for module in (layout, interpreted):
        packing = module.Packing(spellings, *frame, 7, Clock(lambda: None))
        packing.improve(60, len(spellings) + 1, 20)
        found.append(packing.placements())
    assert found[0] == found[1] and found[0]


def test_the_switch_that_interprets_the_engine_interprets_this_too():
    program = f"import {layout.__name__} as module; print(module.__file__)"
    environment = os.environ | {"CSPKIT_INTERPRETED": "1"}
    shown = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert shown.strip().endswith("packing.py")
