"""Every propagator's explanations, in checking mode, with the plain search as the oracle."""

import pytest

from tests.engine import tangles


@pytest.mark.parametrize("kind", tangles.KINDS)
def test_one_kind_of_constraint(kind):
    for seed in range(2):
        tangles.check(*tangles.tangle(f"{kind} {seed}", [kind], small=True), seed=seed or None)


@pytest.mark.parametrize("seed", range(6))
def test_orderings(seed):
    tangles.check(*tangles.permutation(seed, small=True))
