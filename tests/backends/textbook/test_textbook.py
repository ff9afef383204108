"""The textbook's own figures, and every algorithm against brute force."""

import time
from itertools import pairwise, product

import pytest

import cspkit as csp
from cspkit.backends.textbook import breadth_first
from cspkit.model.evaluate import evaluate, scope
from tests.classroom import australia, brute_force, listed, queens_by_pairs, random_model

TEXTBOOK = {"backend": "textbook"}


@pytest.mark.parametrize(
    ("n", "inference", "nodes", "checks"),
    [
        (4, "none", 60, 84),
        (6, "none", 894, 2016),
        (8, "none", 15720, 46752),
        (4, "fc", 16, 76),
        (6, "fc", 130, 964),
        (8, "fc", 1724, 13024),
    ],
)
def test_nodes_and_checks_on_queens(n, inference, nodes, checks):
    found, stats = listed(queens_by_pairs(n), inference=inference, select="first")
    assert (len(found), stats.nodes, stats.checks) == ({4: 2, 6: 4, 8: 92}[n], nodes, checks)


@pytest.mark.parametrize(("colours", "count"), [(2, 0), (3, 18), (4, 768)])
def test_colourings_of_australia(colours, count):
    assert csp.count(australia(range(colours)), **TEXTBOOK) == count


def test_ac3_refutes_what_forward_checking_lets_through():
    model, assume = australia(), {"WA": "red", "Q": "green"}
    left = csp.propagate(model, assume=assume, inference="fc", **TEXTBOOK)
    assert left["NT"] == left["SA"] == ["blue"]
    assert not csp.propagate(model, assume=assume, inference="ac3", **TEXTBOOK)
    assert len(csp.propagate(model, assume=assume, inference="none", **TEXTBOOK)["SA"]) == 3
    clash = csp.propagate(model, assume={"WA": "red", "NT": "red"}, inference="fc", **TEXTBOOK)
    assert clash.wiped_out is model["NT"]


def test_a_chain_of_inequalities():
    model = csp.Model()
    a, b, c = (model.var(name, range(1, 5)) for name in "ABC")
    model.add(a < b, b < c)
    assert csp.propagate(model, **TEXTBOOK)[a, b, c] == [[1, 2], [2, 3], [3, 4]]


def test_arc_consistent_with_no_solution():
    model = csp.Model()
    a, b, c = (model.var(name, range(1, 5)) for name in "ABC")
    model.add(a == b, b == c, a != c)
    assert csp.propagate(model, **TEXTBOOK)[a, b, c] == [[1, 2, 3, 4]] * 3
    assert csp.solve(model, **TEXTBOOK).status == "unsat"


def test_lcv_counts_only_unassigned_neighbours():
    model = australia(("blue", "green", "red"))
    model.add(model["WA"] == "red", model["NT"] == "green")
    model.branch_on([model["WA"], model["NT"], model["Q"]])
    solver = csp.Solver(model, inference="fc", select="first", order="lcv", **TEXTBOOK)
    assert solver.solve()["Q"] == "red"
    assert solver.stats.failures == 0


SETTINGS = [
    *(
        {"algorithm": algorithm, "inference": inference, "select": select, "order": order}
        for algorithm, inference in product(("backtracking", "backjumping"), ("none", "fc", "ac3"))
        for select, order in [("first", "domain"), ("mrv-degree", "lcv"), ("dom-wdeg", "random")]
    ),
    {},
    {"algorithm": "cutset"},
    {"algorithm": "breadth-first"},
]


@pytest.mark.parametrize("seed", range(80))
def test_every_algorithm_finds_what_brute_force_does(seed):
    model = random_model(seed)
    expected = sorted(brute_force(model))
    for settings in SETTINGS:
        assert sorted(listed(model, **settings)[0]) == expected, settings
    xs = model.variables
    assert csp.count(model, xs[:2], **TEXTBOOK) == len({each[:2] for each in expected})
    model.maximize(xs[0] - xs[1] // xs[2])
    scores = [a - b // c for a, b, c, *_ in expected if c]
    assert csp.solve(model, **TEXTBOOK).objective == max(scores, default=None)


@pytest.mark.parametrize("seed", range(150))
def test_ac3_leaves_the_largest_consistent_domains(seed):
    model = random_model(seed)
    conditions = []
    for each in model.constraints:
        split = isinstance(each.condition, csp.AllDifferent)
        conditions += each.condition.decompose().operands if split else [each.condition]
    domains, before = {x: list(x.values) for x in model.variables}, None
    while before != (before := list(domains.values())):
        for condition in conditions:
            xs = scope(condition)
            rows = [dict(zip(xs, row, strict=True)) for row in product(*map(domains.get, xs))]
            rows = [row for row in rows if evaluate(condition, row.get)]
            for x in xs:
                domains[x] = [v for v in domains[x] if any(row[x] == v for row in rows)]
    expected = list(domains.values()) if all(domains.values()) else []
    assert list(csp.propagate(model, **TEXTBOOK).domains.values()) == expected


def test_backjumping_skips_variables_with_no_part_in_the_failure():
    model = csp.Model()
    a = model.var("a", range(2))
    model.array("idle", 6, range(2))
    model.add(model.var("z", range(2)) > a + 1)
    fixed = {"inference": "none", "select": "first"}
    assert listed(model, **fixed)[1].nodes == 510
    assert listed(model, algorithm="backjumping", **fixed)[1].nodes == 18


def test_a_tree_is_solved_without_failure_even_with_two_constraints_on_an_edge():
    model = csp.Model()
    x = model.array("x", 5, range(4))
    for child in range(1, 5):
        model.add(x[child] >= x[(child - 1) // 2], x[child] != x[(child - 1) // 2])
    found, stats = listed(model, algorithm="tree")
    assert sorted(found) == brute_force(model)
    assert stats.failures == 0
    with pytest.raises(csp.Unsupported, match="cycle through WA, NT and SA"):
        csp.solve(australia(), algorithm="tree", **TEXTBOOK)


def test_the_frontier_of_breadth_first_search(monkeypatch):
    model = queens_by_pairs(6)
    assert listed(model, algorithm="breadth-first")[1].details["frontier"] == [6, 20, 36, 46, 40, 4]
    monkeypatch.setattr(breadth_first, "MAX_HELD", 100)
    assert csp.solve(model, algorithm="breadth-first", **TEXTBOOK).status == "unknown"


def test_min_conflicts_finds_but_never_proves():
    local = {"algorithm": "min-conflicts", **TEXTBOOK}
    model = queens_by_pairs(12)
    assert dict(csp.solve(model, seed=1, **local))["q"].tolist() == list(
        csp.solve(model, seed=1, **local)["q"]
    )
    assert csp.solve(queens_by_pairs(3), max_steps=50, **local).status == "unknown"
    with pytest.raises(csp.LimitReached):
        csp.count(australia(), **local)


def test_a_sum_of_eight_variables_is_made_arc_consistent():
    assert csp.solve(csp.load("send_more"), **TEXTBOOK)[list("MONEY")] == [1, 0, 6, 5, 2]


def test_a_wide_predicate_waits_and_is_still_enforced():
    model = csp.Model()
    x = model.array("x", 16, range(2))
    model.add(csp.Predicate(lambda *bits: sum(bits) == 3, *x), [a <= b for a, b in pairwise(x)])
    assert csp.count(model, **TEXTBOOK) == 1


def test_a_wide_global_constraint_prunes_by_its_parts():
    model = csp.Model()
    x = model.array("x", 10, range(11))
    model.add(csp.Ordered(x, strict=True))
    assert csp.propagate(model, **TEXTBOOK)[x] == [[place, place + 1] for place in range(10)]


def test_depth_is_no_limit():
    model = csp.Model()
    x = model.array("x", 1500, range(2))
    model.add(x[1:] != x[:-1])
    assert csp.solve(model, inference="fc", select="first", **TEXTBOOK)


@pytest.mark.parametrize("algorithm", ["backtracking", "backjumping", "cutset", "breadth-first"])
def test_a_time_limit_stops_the_search(algorithm):
    started = time.process_time()
    with pytest.raises(csp.LimitReached):
        csp.count(queens_by_pairs(20), algorithm=algorithm, time_limit=0.1, **TEXTBOOK)
    assert time.process_time() - started < 3


def test_heuristics_of_the_users():
    found, _ = listed(
        queens_by_pairs(4),
        select=lambda domains: list(domains)[-1],
        order=lambda x, domains: reversed(domains[x]),
    )
    assert found == [(1, 3, 0, 2), (2, 0, 3, 1)]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"select": lambda domains: "WA"}, "select must return one of the variables"),
        ({"order": lambda x, domains: domains[x][:1]}, "order must return each of"),
        ({"order": lambda x, domains: None}, "order must return each of"),
        ({"algorithm": "magic"}, "algorithm must be one of"),
        ({"algorithm": "tree", "inference": "fc"}, "no use for inference"),
        ({"revise": print, "inference": "fc"}, "needs inference='ac3'"),
    ],
)
def test_bad_settings_are_explained(keywords, message):
    with pytest.raises(csp.ModelError, match=message):
        csp.solve(australia(), **keywords, **TEXTBOOK)


def test_what_is_too_large_is_refused():
    model = csp.Model()
    model.var("x", range(10**12))
    for large in (model, csp.load("queens", n=5000), csp.load("queens", n=10**7)):
        with pytest.raises(csp.Unsupported):
            csp.solve(large, **TEXTBOOK)


@pytest.mark.parametrize("seed", range(10))
def test_mrv_by_heap_chooses_as_its_definition_does(seed):
    def by_definition(domains):
        return min(domains, key=lambda x: len(domains[x]))

    def tried(select):
        trace = csp.trace(model, select=select, inference="fc", all_solutions=True)
        return [str(event) for event in trace.events if event.kind == "assign"]

    model = random_model(seed) if seed > 1 else queens_by_pairs(6)
    if seed % 2:
        model.branch_on(model.variables[-2:])
    assert tried("mrv") == tried(by_definition)
