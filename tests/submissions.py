"""Answers to the exercises as students write them. A slip is an edit of a right one."""

REVISE = """
def revise(domains, arc):
    before = domains[arc.variable]
    domains[arc.variable] = [a for a in before if any(arc.allows(a, b) for b in domains[arc.other])]
    return domains[arc.variable] != before
"""
AC3 = """
def ac3(domains, queue, revise):
    while queue:
        arc = queue.popleft()
        if revise(domains, arc):
            if not domains[arc.variable]:
                return False
            queue.extend(arc.dependents)
    return True
"""
FORWARD_CHECK = """
def forward_check(variable, value, domains, arcs):
    for arc in arcs:
        if arc.variable is variable:
            for theirs in list(domains[arc.other]):
                if not arc.allows(value, theirs):
                    domains[arc.other].remove(theirs)
            if not domains[arc.other]:
                return False
    return True
"""
BACKTRACK = """
def backtrack(assignment, domains, arcs):
    if len(assignment) == len(domains):
        return assignment
    x = next(y for y in domains if y not in assignment)
    for value in domains[x]:
        assignment[x] = value
        mine = [arc for arc in arcs if arc.variable is x and arc.other in assignment]
        if all(arc.allows(value, assignment[arc.other]) for arc in mine):
            result = backtrack(assignment, domains, arcs)
            if result is not None:
                return result
        del assignment[x]
    return None
"""
BACKTRACK_LOOKING_AHEAD = f"""{FORWARD_CHECK}
def backtrack(assignment, domains, arcs):
    left = [y for y in domains if y not in assignment]
    if not left:
        return assignment
    x = min(left, key=lambda y: len(domains[y]))
    for value in domains[x]:
        own = {{y: list(values) for y, values in domains.items()}}
        own[x] = [value]
        if forward_check(x, value, own, arcs):
            if result := backtrack({{**assignment, x: value}}, own, arcs):
                return result
"""
MIN_CONFLICTS = """
import random

def min_conflicts(assignment, domains, arcs, steps):
    def conflicts(x, value):
        return sum(not a.allows(value, assignment[a.other]) for a in arcs if a.variable is x)

    def conflicted():
        return [x for x in domains if conflicts(x, assignment[x])]

    for _ in range(steps):
        bad = conflicted()
        if not bad:
            return True
        x = random.choice(bad)
        assignment[x] = min(domains[x], key=lambda value: conflicts(x, value))
    return not conflicted()
"""
ALGORITHM_X = """
def algorithm_x(items, options):
    if not items:
        return [[]]
    item = min(items, key=lambda item: sum(item in each for each in options.values()))
    covers = []
    for name, chosen in options.items():
        if item in chosen:
            rest = {n: each for n, each in options.items() if each.isdisjoint(chosen)}
            covers += [[name, *cover] for cover in algorithm_x(items - chosen, rest)]
    return covers
"""
ALGORITHM_X_IN_PLACE = """
def algorithm_x(items, options, partial=None):
    partial = [] if partial is None else partial
    if not items:
        yield list(partial)
        return
    item = max(items)
    for name, chosen in options.items():
        if item in chosen and chosen <= items:
            items -= chosen
            partial.append(name)
            yield from algorithm_x(items, options, partial)
            partial.pop()
            items |= chosen
"""
PRUNE_BOUNDS = """
def prune(domains):
    x, y, z = domains
    return [
        range(min(z) - max(y), max(z) - min(y) + 1),
        range(min(z) - max(x), max(z) - min(x) + 1),
        range(min(x) + min(y), max(x) + max(y) + 1),
    ]
"""
PRUNE_DOMAIN = """
def prune(domains):
    x, y, z = domains
    sums = [(a, b, a + b) for a in x for b in y if a + b in z]
    return [{each[place] for each in sums} for place in range(3)]
"""


def edited(source, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def defined(name, source):
    names = {"__name__": "submission"}
    exec(compile(source, "submission.py", "exec"), names)
    return names[name]
