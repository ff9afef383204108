"""Algorithm X, as a trace records it."""

from random import Random

import pytest

import cspkit as csp


def test_algorithm_x_on_five_items(five_items):
    events = five_items.events
    assert [str(e) for e in events if e.kind in ("try", "found", "stuck")] == [
        "For item 1, try option A (1 3)",
        "For item 4, try option C (2 4)",
        "For item 5, try option F (5)",
        "A cover: options A, C and F",
        "For item 1, try option B (1 4 5)",
        "A dead end: items 2 and 3 have no options left",
    ]


@pytest.mark.parametrize("seed", range(60))
def test_algorithm_x_finds_the_covers_that_dlx_does_in_the_same_order(seed):
    random = Random(seed)
    options = [
        dict.fromkeys(random.sample(range(5), random.randint(1, 2)))
        | {item: random.choice([None, "r", "g"]) for item in random.sample("xy", seed % 3)[:1]}
        for _ in range(random.randint(6, 14))
    ]
    cover = csp.ExactCover(options, primary=range(5), secondary="xy")
    trace = csp.trace(cover)
    found = [sorted(each.name for each in e.options) for e in trace.events if e.kind == "found"]
    assert found == [cover.chosen(s) for s in csp.solutions(cover, backend="dlx", method="links")]


def test_a_cover_with_more_to_it_is_not_given_to_algorithm_x():
    cover = csp.ExactCover({"A": [1], "B": [1]})
    cover.add(cover.option("A") == 0)
    assert csp.trace(cover, all_solutions=True).stats.solutions == 1
    with pytest.raises(csp.Unsupported, match="leave the backend out"):
        csp.trace(cover, backend="dlx")
