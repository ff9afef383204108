"""The explanations of the propagators for tasks and boxes, in checking mode."""

import pytest

from tests.engine import schedules
from tests.engine.tangles import check


@pytest.mark.parametrize("kind", [schedules.resource, schedules.packing])
def test_learning_answers_as_the_plain_search_does(kind):
    assert sum(check(*kind(seed, most=4)) for seed in range(30)) > 50
