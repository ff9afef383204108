"""Whole algorithms and propagators: right variants pass, and each usual slip is named."""

import random

import pytest

import cspkit as csp
from cspkit import teach
from cspkit.teach.exercises import verdicts
from tests.submissions import (
    AC3,
    ALGORITHM_X,
    ALGORITHM_X_IN_PLACE,
    BACKTRACK,
    BACKTRACK_LOOKING_AHEAD,
    FORWARD_CHECK,
    MIN_CONFLICTS,
    PRUNE_BOUNDS,
    PRUNE_DOMAIN,
    REVISE,
    defined,
    edited,
)

X, Y, Z = map(csp.Model().var, "xyz", [range(-2, 5)] * 3)

BY_REVISING = f"""{REVISE}
def forward_check(variable, value, domains, arcs):
    for arc in reversed(arcs):
        if arc.other == variable:
            revise(domains, arc)
    return all(domains.values())
"""
MAINTAINING = edited(
    REVISE
    + AC3
    + BACKTRACK_LOOKING_AHEAD
    + "from collections import deque\nfrom copy import deepcopy",
    *("{y: list(values) for y, values in domains.items()}", "deepcopy(domains)"),
    *("y in domains if y not in assignment", "y in sorted(domains) if y not in [*assignment]"),
    *("if forward_check(x, value, own, arcs)", "if ac3(own, deque(arcs), revise)"),
    *("in domains[x]:", "in reversed(domains[x]):"),
)
GENERATE_AND_TEST = """
from itertools import product
def backtrack(assignment, domains, arcs):
    for values in product(*domains.values()):
        whole = dict(zip(domains, values))
        if all(arc.allows(whole[arc.variable], whole[arc.other]) for arc in arcs):
            return whole
"""
EVERY_SUBSET = """
from itertools import combinations
def algorithm_x(items, options):
    for size in range(len(options) + 1):
        for names in combinations(options, size):
            if sorted(item for name in names for item in options[name]) == sorted(items):
                yield names
"""


def verdict(name, source):
    return getattr(teach, f"check_{name}")(defined(name, source))


RIGHT = [
    ("forward_check", BY_REVISING),
    ("backtrack", MAINTAINING),
    ("algorithm_x", ALGORITHM_X_IN_PLACE),
    (
        "min_conflicts",
        edited(
            MIN_CONFLICTS,
            *("random.choice(bad)", "bad[_ % len(bad)]"),
            *("min(domains[x],", "min(random.sample(domains[x], len(domains[x])),"),
        ),
    ),
]


@pytest.mark.parametrize(("name", "source"), RIGHT, ids=[name for name, _ in RIGHT])
def test_other_right_answers_than_the_notebooks_pass(name, source):
    assert (found := verdict(name, source)), found


MOST_CONFLICTED = "max(bad, key=lambda x: (conflicts(x, assignment[x]), random.random()))"
SLIPS = {
    "forward_check": [
        ((FORWARD_CHECK, "list(domains[arc.other])", "domains[arc.other]"), "should leave"),
        ((FORWARD_CHECK, "allows(value, theirs)", "allows(theirs, value)"), "should leave"),
        ((FORWARD_CHECK, "not arc.allows(value, theirs)", "value == theirs"), "should leave"),
        ((FORWARD_CHECK, "return False", "pass"), "and so return False, not True"),
        ((FORWARD_CHECK, "return True", "pass"), "return True, not None"),
        ((FORWARD_CHECK, "    return True", "            break\n    return True"), "should leave"),
        ((FORWARD_CHECK, "not domains[arc.other]", "not any(domains[arc.other])"), "not False"),
        ((BY_REVISING, "arc.other == variable", "True"), "should leave"),
    ],
    "backtrack": [
        ((BACKTRACK, "del assignment[x]", "pass"), "It returns"),
        ((BACKTRACK, "if result is not None", "if True"), "is a solution"),
        ((BACKTRACK, "if all(", "if any("), "is a solution"),
        ((BACKTRACK, "in mine)", "in mine[:1])"), "which breaks"),
        ((BACKTRACK, "arc.other in assignment", "assignment.get(arc.other)"), "which breaks"),
        ((BACKTRACK, "return assignment", "return True"), "should return a dict"),
        ((BACKTRACK, "return None", "return assignment"), "has no value for the variable"),
        ((BACKTRACK, "if y not in assignment", ""), "RecursionError"),
        ((BACKTRACK_LOOKING_AHEAD, "y: list(values)", "y: values"), "is a solution"),
        ((BACKTRACK, "in mine)", "in {a.other: a for a in mine}.values())"), "unless two constr"),
        ((GENERATE_AND_TEST,), "not only once the assignment is complete"),
    ],
    "min_conflicts": [
        ((MIN_CONFLICTS, "choice(bad)", "choice(list(domains))"), "changes"),
        ((MIN_CONFLICTS, "random.choice(bad)", "bad[0]"), "Pick at random"),
        ((MIN_CONFLICTS, "random.choice(bad)", MOST_CONFLICTED), "Pick at random"),
        ((MIN_CONFLICTS, "= min(", "= max("), "From A = "),
        ((MIN_CONFLICTS, "sum(not", "any(not"), "From A = "),
        ((MIN_CONFLICTS, "return not conflicted()", "return False"), "should return True"),
        ((MIN_CONFLICTS, "range(steps)", "range(steps + 1)"), "steps=1"),
        ((MIN_CONFLICTS, "range(steps)", "range(1)"), "steps run out"),
        ((MIN_CONFLICTS, "for _ in range(steps)", "while True"), "does not stop"),
        ((MIN_CONFLICTS, "bad = conflicted()", "bad = bad if _ else conflicted()"), "afresh"),
        (
            (
                MIN_CONFLICTS,
                "min(domains[x],",
                "min({*domains[x]} - {assignment[x]} or domains[x],",
            ),
            "which has",
        ),
    ],
    "algorithm_x": [
        ((ALGORITHM_X, "if item in chosen", "if True"), "more than once"),
        ((ALGORITHM_X, "each.isdisjoint(chosen)", "item not in each"), "more than once"),
        ((ALGORITHM_X, "if not items", "if not items or not options"), "does not cover item"),
        ((ALGORITHM_X, "return [[]]", "return []"), "misses the cover ['A']"),
        ((ALGORITHM_X, "return covers", "return covers[:1]"), "misses the cover ['B']"),
        ((ALGORITHM_X, "[name, *cover]", "[chosen, *cover]"), "the options' names"),
        ((ALGORITHM_X_IN_PLACE, "list(partial)", "partial"), "give a copy"),
        ((ALGORITHM_X_IN_PLACE, "items |= chosen", "pass"), "misses"),
        ((EVERY_SUBSET,), "Choose one item"),
    ],
}


@pytest.mark.parametrize(
    ("name", "edit", "words"),
    [
        pytest.param(name, *slip, id=f"{name}-{number}")
        for name in SLIPS
        for number, slip in enumerate(SLIPS[name])
    ],
)
def test_a_slip_is_named(name, edit, words, monkeypatch):
    monkeypatch.setattr(verdicts, "MOST_SHRUNK", 1)  # which is quicker
    found = verdict(name, edited(*edit))
    assert not found
    assert words in found.message
    assert isinstance(found.model, csp.Model)


def test_the_case_is_the_smallest():
    found = verdict("algorithm_x", edited(ALGORITHM_X, "if item in chosen", "if True"))
    assert found.message.splitlines()[1:] == [
        "    items = {0, 1}",
        "    options = {'A': {1}, 'B': {0}}",
        "It gives the cover ['A', 'B'] more than once.",
    ]
    found = verdict("backtrack", edited(BACKTRACK, "if result is not None", "if True"))
    assert sorted(len(x.values) for x in found.model.variables) == [1, 2]
    assert csp.count(found.model) == 1


def test_a_random_function_gets_the_same_verdict_and_the_callers_draws_are_kept():
    source = edited(MIN_CONFLICTS, "return not conflicted()", "return random.random()")
    random.seed(1)
    first, state = verdict("min_conflicts", source).message, random.getstate()
    random.seed(1)
    assert random.getstate() == state
    random.seed(2)
    assert verdict("min_conflicts", source).message == first


def test_a_fault_that_depends_on_earlier_calls_is_still_stated():
    found = verdict("algorithm_x", edited(ALGORITHM_X_IN_PLACE, "=None", "=[]", ".pop()", ""))
    assert found.message.splitlines()[-2].startswith("It gives")
    assert "each call sees what earlier calls put in it" in found.message


def prune_verdict(source, strength="sound"):
    return teach.check_prune(defined("prune", source), X + Y == Z, strength)


def test_a_pass_says_how_strong_a_propagator_is():
    idle = "def prune(domains): return domains"
    assert prune_verdict(idle).message.startswith("Passed: prune() is sound on all 400 cases. It")
    assert "not bounds consistent" in prune_verdict(idle, "bounds").message
    assert "sound and bounds consistent" in prune_verdict(PRUNE_BOUNDS, "bounds").message
    assert prune_verdict(PRUNE_DOMAIN, "bounds").message == (
        "Passed: prune() is sound and domain consistent on all 400 cases."
    )
    weak = prune_verdict(PRUNE_BOUNDS, "domain")
    assert not weak and "not domain consistent" in weak.message
    assert any(len(x.values) <= max(x.values) - min(x.values) for x in weak.model.variables)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("max(y) + 1", "max(y)", "It removes 0 from z, but x = 1, y = -1, z = 0 is a solution"),
        ("min(z) - max(y)", "min(z) - min(y)", "is a solution"),
        ("min(z) - max(y)", "max(0, min(z) - max(y))", "It removes -1 from x"),
        ("range(min(x) + min(y), max(x) + max(y) + 1)", "z", "not bounds consistent"),
        ("return [", "domains[:] = [", "\nprune must return a list"),
    ],
)
def test_a_slip_in_a_propagator_is_named(old, new, words):
    found = prune_verdict(edited(PRUNE_BOUNDS, old, new), "bounds")
    assert not found and words in found.message


def test_a_constraint_class_is_checked_against_its_own_definition():
    class Palindrome(csp.GlobalConstraint):
        def holds(self, values):
            return list(values) == list(values)[::-1]

        def prune(self, domains):
            return [set(a) & set(b) for a, b in zip(domains, domains[::-1], strict=True)]

    word = csp.Model().array("word", 3, "abc")
    own = Palindrome(word)
    assert teach.check_prune(own.prune, own, "domain")
    for arguments, words in [
        ((own, "bounds"), "one of sound, domain here"),
        ((Palindrome(word[0], word[0]),), "plain, different variables"),
        ((X + Y,), "such as x \\+ y == z"),
        ((csp.Model().var("x", range(10**12)) > 0,), "20,000 combinations"),
    ]:
        with pytest.raises(csp.ModelError, match=words):
            teach.check_prune(own.prune, *arguments)
