import random
from itertools import combinations, product

import pytest

import cspkit as csp


def overlap(one, other):
    return all(
        one[axis] < other[axis] + other[axis + 2] and other[axis] < one[axis] + one[axis + 2]
        for axis in (0, 1)
    )


@pytest.mark.parametrize("backend", ["native", "cpsat"])
@pytest.mark.parametrize("seed", range(8))
def test_counts_agree_with_brute_force(backend, seed):
    """Sizes may be 0 or variable, and there are too many variables to tabulate."""
    chance, model = random.Random(seed), csp.Model()

    def values(starts, counts):
        start = chance.choice(starts)
        return range(start, start + chance.choice(counts))

    domains = [
        [*(values([-1, 0], [2, 3]) for _ in "xy"), *(values([0, 1, 2], [1, 1, 1, 2]) for _ in "wh")]
        for _ in range(3)
    ]
    boxes = [
        [model.var(f"{part}{i}", each) for part, each in zip("xywh", box, strict=True)]
        for i, box in enumerate(domains)
    ]
    model.add(csp.NoOverlap2D(*zip(*boxes, strict=True)))
    layouts = product(*(product(*box) for box in domains))
    expected = sum(not any(overlap(*pair) for pair in combinations(each, 2)) for each in layouts)
    assert csp.count(model, backend=backend) == expected


def squares(sides, width, height, origin=0):
    model = csp.Model()
    x = model.array("x", len(sides), range(origin, origin + width))
    y = model.array("y", len(sides), range(height))
    model.add(x + sides <= origin + width, y + sides <= height)
    model.add(csp.NoOverlap2D(x, y, sides, sides))
    return model


@pytest.mark.parametrize("backend", ["native", "cpsat"])
@pytest.mark.parametrize("origin", [0, 10**12])
def test_the_squares_up_to_seven_need_an_area_of_154(backend, origin):
    sides = list(range(1, 8))
    assert csp.solve(squares(sides, 11, 14, origin), backend=backend).status == "sat"
    assert csp.solve(squares(sides, 11, 13, origin), backend=backend).status == "unsat"


def test_the_load_along_each_axis_cuts_the_search_short():
    result = csp.solve(squares(list(range(1, 14)), 23, 36))
    assert result.status == "unsat"
    assert result.stats.nodes < 50_000


def test_sizes_that_may_overflow_are_refused():
    model = csp.Model()
    x, y = (model.array(name, 3, range(2**62 - 1)) for name in "xy")
    model.add(csp.NoOverlap2D(x, y, 2**61, 2**61))
    with pytest.raises(csp.Unsupported, match="overflow"):
        csp.solve(model, backend="native")
