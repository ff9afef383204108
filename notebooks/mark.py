"""Marking the exercises that `cspkit.teach` has no checker for.

Each marker tries cases from the smallest up, against a definition that shares nothing with the
solver, and reports the first that goes wrong.
"""

from copy import deepcopy
from itertools import combinations, compress, pairwise, permutations, product
from math import comb, gcd, isclose
from random import Random

import cspkit as csp
from cspkit.backends.textbook.endless import Endless
from cspkit.puzzles import pencil
from cspkit.teach import Verdict
from cspkit.teach.exercises.verdicts import watched

WORDS = ["AN", "AT", "NO", "ON", "TO", "ARE", "BAT", "CAB", "ORE", "TEN", "WET", "COW", "BET"]


def _verdict(function, cases, fault_in):
    """`fault_in(answer, *case)` says what is wrong with an answer, if anything."""
    cases = list(cases)
    for case in cases:
        try:
            fault = fault_in(watched(function)(*deepcopy(case)), *case)
        except Endless as endless:
            fault = f"does not stop: look at the loop around line {endless.line}"
        except Exception as error:
            fault = f"raises {type(error).__name__}: {error}"
        if fault:
            call = f"{function.__name__}({', '.join(map(repr, case))})"
            return Verdict(False, f"Not yet: {call} {fault}.")
    return Verdict(True, f"Passed: {function.__name__}() is right on all {len(cases)} cases.")


def _function(function, cases, definition):
    def fault_in(answer, *case):
        if answer != definition(*case):
            return f"should be {definition(*case)!r}, not {answer!r}"

    return _verdict(function, cases, fault_in)


def _model(build, cases, array, definition):
    """The model's solutions, seen as the values of one array, must be the definition's."""

    def fault_in(model, *case):
        if not isinstance(model, csp.Model):
            return f"should return a model, not {model!r}"
        wanted = set(definition(*case))
        for solution in csp.solutions(model, on=array, time_limit=10):
            values = tuple(solution[array].ravel().tolist())
            if values not in wanted:
                return f"should not allow {array} = {solution[array].tolist()}"
            wanted.remove(values)
        if wanted:
            return f"should allow {array} = {list(min(wanted))}"

    return _verdict(build, cases, fault_in)


def _attacks(columns):
    pairs = combinations(enumerate(columns), 2)
    return sum(a == b or abs(a - b) == below - above for (above, a), (below, b) in pairs)


def _boards():
    chance = Random(0)
    return [(chance.sample(range(n), n),) for n in range(2, 9) for _ in range(12)]


def reshuffle(build):
    def definition(n):
        rows = permutations(range(n))
        return (row for row in rows if all(abs(a - b) > 1 for a, b in pairwise(row)))

    return _model(build, [(n,) for n in range(1, 7)], "seat", definition)


def gears(build):
    def definition(n):
        rows = product(range(8, 13), repeat=n)
        return (row for row in rows if all(gcd(a, b) == 1 for a, b in pairwise(row)))

    return _model(build, [(2,), (3,), (4,)], "teeth", definition)


def dominoes(build):
    def fault_in(cover, rows, columns, tilings):
        if (found := csp.count(cover)) != tilings:
            return f"should have a count of {tilings}, not {found}"

    known = {(1, 1): 0, (1, 2): 1, (2, 1): 1, (2, 2): 2, (2, 3): 3, (3, 3): 0, (4, 4): 36}
    return _verdict(build, known, lambda cover, *size: fault_in(cover, *size, known[size]))


def conflicts(function):
    return _function(function, _boards(), _attacks)


def best_swap(function):
    def after(columns, a, b):
        swapped = list(columns)
        swapped[a], swapped[b] = swapped[b], swapped[a]
        return _attacks(swapped)

    def fault_in(answer, columns):
        swaps = list(combinations(range(len(columns)), 2))
        if not isinstance(answer, tuple | list) or tuple(sorted(answer)) not in swaps:
            return f"should return two different rows, not {answer!r}"
        best = min(swaps, key=lambda swap: after(columns, *swap))
        theirs, least = after(columns, *answer), after(columns, *best)
        if theirs > least:
            return f"chose {answer}, which leaves {theirs} attacking pairs; {best} leaves {least}"

    return _verdict(function, _boards(), fault_in)


def supported(function):
    def definition(words, i, others, j):
        return [word for word in words if any(word[i] == other[j] for other in others)]

    chance = Random(0)
    cases = [
        (chance.sample(WORDS[5:], size), i, chance.sample(WORDS[5:], size), j)
        for size, i, j in product(range(1, 6), range(3), range(3))
    ]
    return _function(function, cases, definition)


def word_square(build):
    def definition(n, words):
        fitting = [word for word in words if len(word) == n]
        for rows in product(fitting, repeat=n):
            if all("".join(column) in fitting for column in zip(*rows, strict=True)):
                yield tuple("".join(rows))

    return _model(build, [(2, WORDS[:5]), (3, WORDS[5:])], "cell", definition)


def queens_by_squares(build):
    def definition(n):
        for columns in permutations(range(n)):
            if not _attacks(columns):
                yield tuple(int(square == queen) for queen in columns for square in range(n))

    return _model(build, [(n,) for n in range(1, 7)], "board", definition)


def expected_solutions(function):
    def fault_in(answer, variables, values, density, tightness):
        wanted = values**variables * (1 - tightness) ** (density * comb(variables, 2))
        if answer is None or not isclose(answer, wanted, rel_tol=1e-6):
            return f"should be {wanted:g}, not {answer!r}"

    return _verdict(function, product((2, 5, 16), (2, 10), (0, 1), (0.5, 0.25)), fault_in)


def par2(function):
    def definition(times, limit):
        return (sum(filter(None, times)) + 2 * limit * times.count(None)) / len(times)

    runs = (list(each) for n in (1, 2, 4) for each in product((1, 8, None), repeat=n))
    return _function(function, product(runs, (10, 60)), definition)


def virtual_best(function):
    def definition(one, other):
        return [min(filter(None, pair), default=None) for pair in zip(one, other, strict=True)]

    runs = [[list(each) for each in product((1, 8, None), repeat=n)] for n in (1, 2)]
    return _function(function, (case for each in runs for case in product(each, each)), definition)


class _OneOfEach(list):
    """Uniqueness in small: for each rival solution, the clues that would rule it out."""

    def __call__(self, clues):
        return all(set(clues) & set(each) for each in self)

    def __repr__(self):
        return f"<true if a clue is kept from each of {list(self)}>"


def hide(function):
    chance, cases = Random(0), []
    for size, rivals in product(range(1, 7), range(1, 5)):
        needed = (chance.sample(range(size), chance.randint(1, size)) for _ in range(rivals))
        cases.append((list(range(size)), _OneOfEach(needed)))

    def fault_in(answer, clues, is_unique):
        if not isinstance(answer, list) or not set(answer) <= set(clues):
            return f"should return a list of some of the clues, not {answer!r}"
        if not is_unique(answer):
            return f"returns {answer}, which are not enough"
        for clue in answer:
            if is_unique([other for other in answer if other != clue]):
                return f"returns {answer}, and {clue} can be spared"

    return _verdict(function, cases, fault_in)


def mosaic(genre):
    def solutions_of(rows):
        found = pencil.read(f"{len(rows)} {len(rows[0])}\n" + "\n".join(rows), genre).model()
        return {tuple(each[found.answer[0]].values()) for each in csp.solutions(found)}

    def fault_in(answer, rows):
        cells = list(product(range(len(rows)), range(len(rows[0]))))
        for shading in product((0, 1), repeat=len(cells)):
            shaded = list(compress(cells, shading))
            right = all(
                rows[r][c] in ("-", str(sum(abs(r - y) < 2 and abs(c - x) < 2 for y, x in shaded)))
                for r, c in cells
            )
            if right != (shading in answer):
                return f"should {'' if right else 'not '}allow just the cells {shaded} to be shaded"

    boards = (
        ["1"],
        ["1-"],
        ["2-", "--"],
        ["1--", "--2"],
        ["---", "-8-", "---"],
        ["3--", "---", "--1"],
    )
    return _verdict(solutions_of, [(rows,) for rows in boards], fault_in)


def unit_propagation(function):
    def definition(clauses, true):
        for clause in clauses:
            left = {literal for literal in clause if -literal not in true}
            if len(left) <= 1 and not left & true:
                return definition(clauses, true | left) if left else None
        return true

    def literals(count):
        return {each * chance.choice([1, -1]) for each in chance.sample(range(1, 6), count)}

    chance = Random(0)
    cases = [
        ([literals(chance.choice([2, 2, 3])) for _ in range(size)], literals(given))
        for size, given, _ in product(range(1, 9), (1, 2), range(10))
    ]
    return _function(function, cases, definition)


def first_uip(function):
    def definition(nogood, reasons, level):
        """The latest fact that every path from the decision to the conflict goes through."""

        def reached(wall):
            found = list(nogood)
            for fact in found:
                found += reasons[fact] if level[fact] == top and fact != wall else ()
            return set(found)

        top = max(level.values())
        decision = min(fact for fact in level if level[fact] == top)
        uip = max(f for f in level if f == decision or decision not in reached(f))
        return {fact for fact in reached(uip) if fact == uip or level[fact] < top}

    def case(earlier, implied):
        level = {fact: min(fact, earlier + 1) for fact in range(1, earlier + implied + 2)}
        reasons = {fact: set() for fact in level}
        for fact in range(earlier + 2, len(level) + 2):  # the last is the conflict
            latest = chance.randint(max(earlier + 1, fact - 2), fact - 1)
            reasons[fact] = {latest, chance.randint(1, fact - 1)}
        return reasons.pop(len(level) + 1), reasons, level

    chance = Random(0)
    sizes = product(range(1, 7), range(1, 4), range(8))
    return _function(
        function, [case(earlier, implied) for implied, earlier, _ in sizes], definition
    )
