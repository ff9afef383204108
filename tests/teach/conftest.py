"""A trace that both the player and the slides are asked to draw."""

import pytest

import cspkit as csp
from tests.classroom import FIVE_ITEMS


@pytest.fixture(scope="session")
def five_items(tmp_path_factory):
    path = tmp_path_factory.mktemp("cover") / "five.dlx"
    path.write_text(FIVE_ITEMS)
    return csp.trace(csp.load(path))
