"""Where runs contradict one another, or the constraints themselves, and a witness to it.

Only a claim can be contradicted. A run that was cut short claims just the solutions it found,
and its bound.
"""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from cspkit.analysis.comparing.runs import Attempt, Row, is_better
from cspkit.errors import LimitReached
from cspkit.model.check import are_solutions, broken
from cspkit.model.domains import Codes
from cspkit.model.expressions import Variable
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution


@dataclass(frozen=True)
class Disagreement:
    message: str
    witness: Solution | None = None  # an assignment that shows who is wrong
    label: str = ""  # of the row whose claim is in doubt

    def __str__(self) -> str:
        return f"{self.message}: {self.witness}" if self.witness else self.message


def disagreements(
    problem: Problem, runs: Sequence[Attempt], question: str, seconds: float
) -> list[Disagreement]:
    """At most one for each run at fault. The search for a witness may take `seconds`."""
    faults: dict[str, Disagreement] = {}
    for run in runs:
        if (fault := _own_fault(problem, run)) is not None:
            faults[run.row.label] = fault
    for claimant, other in permutations(runs, 2):
        labels = claimant.row.label, other.row.label
        if faults.keys().isdisjoint(labels):
            for label, fault in _contradicted(problem, claimant, other, question, seconds):
                faults[label] = fault
                break
    return [replace(fault, label=label) for label, fault in faults.items()]


def disputes(
    rows: Sequence[Row], expected: Any = None, unchecked: Collection[str] = ()
) -> list[Disagreement | None]:
    """For each of the rows on one model, by their figures alone, what speaks against it.

    `expected` is "sat", "unsat", or the optimum or count. The solutions of the `unchecked` labels
    were not tested on the constraints, so each is in as much doubt as the claim that it refutes.
    """
    faults = [_unexpected(row, expected) for row in rows]
    others = [row for row, fault in zip(rows, faults, strict=True) if not fault]
    checked = [row for row in others if row.label not in unchecked]
    standing = [row for row in others if not _refutation(row, checked)]

    def fault_in(row: Row) -> str | None:
        if fault := _refutation(row, others) or _miscount(row, others):
            return fault
        for claim in standing:
            if _refutation(claim, [row]):
                return f"{row.label}'s solution is unchecked, so it or {claim.label} may be wrong"
        return None

    return [
        Disagreement(message, label=row.label) if (message := fault or fault_in(row)) else None
        for row, fault in zip(rows, faults, strict=True)
    ]


def _refutation(claim: Row, others: Iterable[Row]) -> str | None:
    """A solution that the claim rules out."""
    for other in (row for row in others if row.has_solution):
        if claim.status == "unsat":
            return f"{claim.label} says that there is no solution, but {other.label} found one"
        if claim.bound is not None and other.objective is not None:
            if is_better(other.objective, claim.bound, claim.maximize):
                said = f"{claim.bound} is {'optimal' if claim.complete else 'a bound'}"
                found = f"{other.label} reached {other.objective}"
                return f"{claim.label} says that {said}, but {found}"
    return None


def _miscount(claim: Row, others: Iterable[Row]) -> str | None:
    for other in others:
        if claim.complete and claim.count is not None and other.count is not None:
            if other.count > claim.count or (other.complete and other.count != claim.count):
                theirs = f"{other.label} {'' if other.complete else 'at least '}{other.count:,}"
                return f"{claim.label} counts {claim.count:,}, {theirs}"
    return None


def _unexpected(row: Row, expected: Any) -> str | None:
    if row.status == "wrong":
        return f"{row.label} gave a wrong answer ({row.note})"
    if expected is None:
        return None
    solvable = expected != "unsat" and not (expected == 0 and row.count is not None)
    if row.status == "unsat" if solvable else row.has_solution:
        said = "says that there is no solution" if solvable else "found a solution"
    elif isinstance(expected, str):
        return None
    elif row.count is not None and row.count != expected and (row.complete or row.count > expected):
        said = f"counts {'' if row.complete else 'at least '}{row.count:,}"
    elif row.objective is not None and is_better(row.objective, expected, row.maximize):
        said = f"reached {row.objective}"
    elif row.bound is not None and is_better(expected, row.bound, row.maximize):
        said = f"says that nothing is better than {row.bound}"
    else:
        return None
    return f"{row.label} {said}, but the expected answer is {expected}"


def _own_fault(problem: Problem, run: Attempt) -> Disagreement | None:
    label = run.row.label
    if wrong := _unexpected(run.row, None):
        return Disagreement(wrong)
    if run.row.count is None or not len(run.found):  # `solve` has checked its own
        return None
    for codes in run.found[~are_solutions(problem, run.found)]:
        return _not_a_solution(problem, label, codes)
    for key, times in Counter(map(bytes, run.found)).items():
        if times > 1:
            witness = Solution(problem, np.frombuffer(key, dtype=np.int64))
            return Disagreement(f"{label} lists a solution {times} times", witness)
    return None


def _not_a_solution(problem: Problem, label: str, codes: Codes) -> Disagreement:
    readable = all(code in d.codes for code, d in zip(codes.tolist(), problem.domains, strict=True))
    message = f"{label} accepts an assignment that breaks {broken(problem, codes)[0]}"
    return Disagreement(message, Solution(problem, codes) if readable else None)


def _contradicted(
    problem: Problem, claimant: Attempt, other: Attempt, question: str, seconds: float
) -> Iterator[tuple[str, Disagreement]]:
    """What `other` has against a run, and which of the two is at fault."""
    claim, theirs = claimant.row, other.row
    witness = Solution(problem, other.found[0]) if len(other.found) else None
    if message := _refutation(claim, [theirs] if witness else []):
        yield claim.label, Disagreement(message, witness)
    elif not claim.complete:
        return
    elif question == "all":
        listed = set(map(bytes, claimant.found))
        for codes in other.found:
            if bytes(codes) not in listed:
                message = f"{claim.label} misses a solution that {theirs.label} found"
                yield claim.label, Disagreement(message, Solution(problem, codes))
    elif question == "count" and (theirs.count or 0) > (claim.count or 0):
        counts = _miscount(claim, [theirs]) or ""
        counted = _extra_assignment(problem, claimant, other, seconds) if theirs.complete else None
        if counted is None:
            yield claim.label, Disagreement(counts)
        elif broken(problem, counted):
            fault = _not_a_solution(problem, theirs.label, counted)
            yield theirs.label, Disagreement(f"{counts}; {fault.message}", fault.witness)
        else:
            missed = not claimant.solver.count(assume=dict(Solution(problem, counted)))
            label, verb = (claim.label, "misses") if missed else (theirs.label, "repeats")
            message = f"{counts}; {label} {verb} a solution"
            yield label, Disagreement(message, Solution(problem, counted))


def _extra_assignment(
    problem: Problem, fewer: Attempt, more: Attempt, seconds: float
) -> Codes | None:
    """Fix one variable after another, each to a value under which the counts still differ."""
    deadline, codes = time.perf_counter() + seconds, []
    assumed: dict[Variable, Any] = {}

    def count(run: Attempt) -> int:
        if (left := deadline - time.perf_counter()) <= 0:
            raise LimitReached
        return run.solver.count(assume=assumed, time_limit=left)

    try:
        for id, domain in enumerate(problem.domains):
            for code in domain.codes:
                assumed[problem.variables[id]] = domain.value(code)
                if count(more) > count(fewer):
                    codes.append(code)
                    break
            else:
                return None  # the fault does not survive assumptions
    except LimitReached:
        return None
    return np.array(codes, dtype=np.int64)
