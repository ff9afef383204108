"""The textbook's clause learning, against brute force."""

from itertools import combinations, product
from random import Random

import pytest

import cspkit as csp
from tests.classroom import australia, brute_force, listed, queens_by_pairs, random_model

INFERENCES = "none", "fc", "ac3"


def tight_model(seed):
    """Sums modulo 3 hide conflicts from AC-3, and leave solutions for a false clause to lose."""
    random, model = Random(seed), csp.Model()
    xs = [model.var(f"x{n}", random.sample(range(3), 3)) for n in range(7)]
    for _ in range(3):
        model.add(sum(random.sample(xs[2:], 3)) % 3 == random.randrange(3))
    for _ in range(6):
        model.add(csp.any_of(x != random.choice(x.values) for x in random.sample(xs, 3)))
    a, b, c, d = random.sample(xs, 4)
    model.add(a + b + c != 2 * d, csp.Predicate(lambda a, c: (a + c) % 3 != seed % 3, a, c))
    return model


def check_analyses(model, inference, solutions):
    """Each clause and each nogood is true of the solutions still to be found. Returns how many."""
    trace = csp.trace(model, algorithm="learning", inference=inference, all_solutions=True)
    left = [dict(zip(model.variables, values, strict=True)) for values in solutions]

    def hold(facts, solution):
        return all(solution[fact.variable] in fact.values for fact in facts)

    for event in trace.events:
        if event.kind == "solved":
            left.remove(event.assignment)
        if event.kind in ("learn", "exclude"):
            assert all(any(s[x] in own for x, own in event.clause.items()) for s in left), event
        if event.kind in ("analyse", "resolve", "learn"):
            nogood = [event.graph[place] for place in event.nogood]
            assert not any(hold(nogood, solution) for solution in left), event
            at_the_level = sum(fact.level == event.graph[-1].level for fact in nogood)
            assert at_the_level == 1 if event.kind == "learn" else at_the_level >= 1
        if event.kind == "analyse":
            for fact in event.graph:
                if fact.cause and fact.level == event.graph[-1].level:
                    reasons = [event.graph[place] for place in fact.because]
                    assert all(hold([fact], s) for s in left if hold(reasons, s)), event
    assert (left, trace.stats.solutions) == ([], len(solutions))
    return trace.stats.learnt


@pytest.mark.parametrize(("make", "seeds"), [(random_model, 30), (tight_model, 4)])
def test_the_same_solutions_and_only_true_clauses(make, seeds):
    learnt = dict.fromkeys(INFERENCES, 0)
    for model in map(make, range(seeds)):
        solutions = brute_force(model)
        for inference in INFERENCES:
            learnt[inference] += check_analyses(model, inference, solutions)
    assert learnt["none"] > 20 and (make is random_model or min(learnt.values()) > 5)


@pytest.mark.parametrize("inference", INFERENCES)
def test_with_fixed_orders_it_finds_what_backtracking_does_in_the_same_order(inference):
    for model in queens_by_pairs(6), australia(), tight_model(0):
        settings = {"inference": inference, "select": "first"}
        assert listed(model, algorithm="learning", **settings)[0] == listed(model, **settings)[0]


def test_the_lectures_example():
    """Worked by hand. The UIP is d, not the decision c, and b has no part in the conflict."""
    model = csp.Model()
    a, _, c, d, e, f = (model.var(name, [1, 0]) for name in "abcdef")
    model.add(~c | d, ~d | e, ~a | ~d | f, ~e | ~f)
    trace = csp.trace(model, algorithm="learning", select="first")
    told = [
        str(e) for e in trace.events if e.kind in ("analyse", "resolve", "learn", "jump", "fire")
    ]
    assert told == [
        "A conflict at level 3: e = 1 and f = 1 cannot both hold",
        "Replace f = 1 by what implied it: a = 1 and d = 1",
        "Replace e = 1 by what implied it: d = 1",
        "Learn clause 1: a = 0 or d = 0",
        "Jump back to level 1, which undoes b and c",
        "1 leaves d: clause 1 rules it out",
    ]
    assert (trace.stats.conflicts, trace.stats.learnt, trace.status) == (1, 1, "sat")


def test_it_refutes_once_what_backtracking_refutes_again_and_again():
    model = csp.Model()
    model.array("idle", 6, range(2))
    model.add(a != b for a, b in combinations(model.array("pigeon", 3, range(2)), 2))
    nodes = {
        name: listed(model, algorithm=name, select="first")[1].nodes
        for name in ("backtracking", "learning")
    }
    assert nodes == {"backtracking": 254, "learning": 7}


def test_a_constraints_own_prune_is_explained():
    class Even(csp.GlobalConstraint):
        def holds(self, values):
            return sum(values) % 2 == 0

        def prune(self, domains):
            rows = [row for row in product(*domains) if self.holds(row)]
            return [{row[place] for row in rows} for place in range(len(domains))]

    model, random = csp.Model(), Random(3)
    xs = list(model.array("x", 8, range(2)))
    model.add(Even(*random.sample(xs, 4)) for _ in range(6))
    assert check_analyses(model, "ac3", brute_force(model))


def test_counting_keeps_few_clauses_against_solutions():
    model = csp.Model()
    model.array("free", 11, range(2))
    assert csp.count(model, backend="textbook", algorithm="learning", time_limit=60) == 2048
