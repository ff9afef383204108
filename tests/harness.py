"""The one harness: every question, put to a backend and to brute force.

`meanings.py` is the table of constraints, and `random_models.py` draws models from it.
"""

import random
from collections import Counter
from contextlib import suppress
from itertools import islice, product
from unittest.mock import patch

import cspkit as csp
from cspkit.backends.flat.flatten import TABULATED
from cspkit.backends.registry import BACKENDS
from cspkit.solving.options import CHOICES

INSTALLED = list(BACKENDS)
COMPLETE = [backend for backend in INSTALLED if backend != "local"]
GENERAL = [backend for backend in COMPLETE if backend != "dlx"]  # these take any small model

TEXTBOOK_SETTINGS = [dict(zip(CHOICES, each, strict=True)) for each in product(*CHOICES.values())]


OWN_SETTINGS = {
    "dlx": [{"method": method} for method in ("links", "masks", "memo")],
    "local": [{"neighbourhood": "full"}, {"tabu": 0}],
    "textbook": [
        {"algorithm": name} for name in ("backjumping", "learning", "cutset", "breadth-first")
    ],
    "native": [
        {"select": lambda domains: [*domains][-1], "order": lambda x, domains: domains[x][::-1]}
    ],
}


def settings_for(case, backends=INSTALLED):
    """The keywords to try: each backend's defaults, and other searches where it has any."""
    for backend in backends:
        rng = random.Random(f"{case.seed} {backend}")
        interpreted = backend in ("textbook", "python-constraint")
        if (interpreted or backend == "dlx") and case.wide:
            continue  # these list every value
        if interpreted and len(case.solutions) > 400:
            continue  # they would take most of a run's time
        yield {"backend": backend, "seed": rng.choice([None, rng.randrange(100)])}
        if backend == "native":
            yield {"backend": backend, "tabulate": False}
            if len(case.solutions) <= 400:
                yield {"backend": backend, "learning": "check", "tabulate": rng.random() < 0.3}
        if backend in ("native", "textbook") and not case.wide:
            yield {"backend": backend, **rng.choice(TEXTBOOK_SETTINGS)}
        if backend in OWN_SETTINGS and not case.wide and rng.random() < 0.3:
            yield {"backend": backend, **rng.choice(OWN_SETTINGS[backend])}


def check(case, tabulate=True, time_limit=30, **keywords):
    """Assert that the backend agrees with brute force, unless it refuses or runs out of time.

    Models this small mostly flatten to tables. Without `tabulate`, they reach the propagators
    that large ones do.
    """
    try:
        with patch.dict(TABULATED, {} if tabulate else dict.fromkeys(TABULATED, 0)):
            if keywords["backend"] == "local":
                _check_sound(case, keywords)
            else:
                solver = csp.Solver(case.model, time_limit=time_limit, **keywords)
                _check_complete(case, solver, keywords["backend"])
    except Exception as fault:
        fault.add_note(f"with {keywords}, tabulate={tabulate}, on {case}")
        raise


def verify(case, **keywords):
    """`check`, where a general backend may refuse only overflow. Returns whether it was taken."""
    try:
        check(case, **keywords)
    except csp.Unsupported as refusal:
        if keywords["backend"] in GENERAL and "overflow" not in str(refusal):
            raise
        return False
    return True


def check_large(case, backend, time_limit=1):
    """Where brute force cannot go, the backend is compared with CP-SAT.

    Returns how many answers were compared: the optima, then counts until one takes too long.
    """
    ours, theirs = (
        csp.Solver(case.model, backend=name, time_limit=time_limit) for name in (backend, "cpsat")
    )
    try:
        one, other = (_finished(each.solve(time_limit=30 * time_limit)) for each in (ours, theirs))
        assert (one.status, one.objective) == (other.status, other.objective), "solve"
        assert one or case.objective, "a solution was planted"
        some = random.Random(case.seed).sample(case.variables, min(3, len(case.variables)))
        compared = 1
        with suppress(csp.LimitReached):
            for on in (some, None):
                assert ours.count(on) == theirs.count(on), f"count on {on}"
                compared += 1
        return compared
    except Exception as fault:
        fault.add_note(f"with {backend}, on {case}")
        raise


def check_near_planted(case, backend, time_limit=3):
    """With all but a few values assumed or forbidden, brute force can follow a large model."""
    rng, variables = random.Random(case.seed), case.variables
    solver = csp.Solver(case.model, backend=backend, time_limit=time_limit)
    for _ in range(3):
        left = [[value] for value in case.planted]
        loose = rng.sample(range(len(left)), 4)
        for place in loose:
            left[place] = {case.planted[other] for other in loose} | {rng.choice(case.domains[0])}
        assume = {x: case.planted[n] for n, x in enumerate(variables) if n not in loose}
        forbid = {variables[place]: set(case.domains[place]) - left[place] for place in loose}
        expected = {v for v in product(*left) if all(holds(v) for holds in case.conditions)}
        found = solver.solutions(assume=assume, forbid=forbid)
        _assert_same([_values(each, variables) for each in found], expected, f"freeing {loose}")
        assert solver.count(assume=assume, forbid=forbid) == len(expected), f"freeing {loose}"


def _finished(result):
    if not result.complete:
        raise csp.LimitReached
    return result


def _values(solution, variables):
    return tuple(solution[variable] for variable in variables)


def _assert_same(found, expected, what):
    counted = Counter(found)
    faults = {
        "lost": [each for each in expected if each not in counted],
        "wrong": [each for each in counted if each not in expected],
        "repeated": [each for each, times in counted.items() if times > 1],
    }
    assert not any(faults.values()), f"{what}: { ({k: v[:3] for k, v in faults.items() if v}) }"


def givens(case, rng):
    """Keywords that assume and forbid some values, and the solutions that they leave."""
    variables, places = case.variables, range(len(case.variables))
    pools = [[*values] * 4 + [77] for values in case.domains]  # 77 is seldom in the domain
    share = min(0.25, 1.5 / (len(places) + 1))
    assumed = {p: rng.choice(pools[p]) for p in places if rng.random() < share}
    banned = {p: rng.choices(pools[p], k=2) for p in places if rng.random() < share}
    given = {
        "assume": {variables[place]: value for place, value in assumed.items()},
        "forbid": {variables[place]: values for place, values in banned.items()},
    }
    narrowed = {
        values
        for values in case.solutions
        if all(values[place] == value for place, value in assumed.items())
        and not any(values[place] in ruled_out for place, ruled_out in banned.items())
    }
    return given, narrowed


def _check_complete(case, solver, backend):
    """One solver answers everything, so a query that leaves a trace spoils the next."""
    rng, variables, expected = random.Random(case.seed), case.variables, case.solutions
    places = range(len(variables))

    given, narrowed = givens(case, rng)
    next(solver.solutions(**given), None)  # a search that is dropped half way
    listing = solver.solutions()
    found = list(islice(listing, 2))  # and one that waits while another runs
    assert solver.count(**given) == len(narrowed), f"count with {given}"
    _assert_same([_values(each, variables) for each in [*found, *listing]], expected, "solutions")
    if backend != "cpsat":  # whose count is the same enumeration, and slow
        assert solver.count() == len(expected), "count"

    chosen = rng.sample(places, rng.randint(0, len(places)))
    on = [variables[place] for place in chosen]
    projected = {tuple(values[place] for place in chosen) for values in expected}
    _assert_same([_values(each, on) for each in solver.solutions(on)], projected, f"on {on}")
    projected = {tuple(values[place] for place in chosen) for values in narrowed}
    assert solver.count(on, **given) == len(projected), f"count on {on} with {given}"

    given, narrowed = givens(case, rng)
    if backend in ("native", "textbook") and not case.wide:
        left = solver.propagate(**given)
        assert left or not narrowed, f"propagate with {given} wiped out a solution"
        for place in places if narrowed else ():
            needed = {values[place] for values in narrowed}
            assert needed <= set(left[variables[place]]), f"propagate with {given} lost a value"

    for keywords, allowed in (({}, expected), (given, narrowed)):
        costs = [cost for cost in map(case.cost, allowed) if cost is not None]
        result = _finished(solver.solve(**keywords, seed=rng.choice([None, 1])))
        status = "unsat" if not costs else "optimal" if case.objective else "sat"
        assert result.status == status, f"solve with {keywords}"
        if result:
            assert _values(result, variables) in allowed, f"solve with {keywords}"
            assert case.cost(_values(result, variables)) == min(costs), f"optimum with {keywords}"

    if case.objective:
        least = min(costs, default=None)
        best = {values for values in narrowed if costs and case.cost(values) == least}
        found = [_values(each, variables) for each in solver.solutions(optimal=True, **given)]
        _assert_same(found, best, f"optimal solutions with {given}")


def _check_sound(case, keywords):
    """Local search may give up, but what it claims must be so."""
    solver = csp.Solver(case.model, max_steps=300, **keywords)
    for given, allowed in (givens(case, random.Random(case.seed)), ({}, case.solutions)):
        result = solver.solve(**given)
        costs = [cost for cost in map(case.cost, allowed) if cost is not None]
        assert result.status != "unsat" or not costs, f"unsat with {given}"
        assert not result or _values(result, case.variables) in allowed, f"solve with {given}"
        if result.status == "optimal":
            assert case.cost(_values(result, case.variables)) == min(costs), "optimum"
