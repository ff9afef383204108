"""`Explanation`: the outcome of `explain`, as data, as text and as HTML."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from cspkit.analysis.explaining.conflicts import Trials
from cspkit.analysis.explaining.repairs import Repair, fewest_to_drop
from cspkit.budget import Stats
from cspkit.model import display
from cspkit.model.expressions import Variable
from cspkit.model.problem import Constraint
from cspkit.model.solution import Solution

PATIENCE = 5.0  # seconds to look for the fewest to drop, where no time limit was given


class Explanation:
    """It is true when there is something to explain: it is proved that there is no solution."""

    def __init__(self, trials: Trials, asked: list[Constraint]) -> None:
        self._trials = trials
        self._asked = asked  # `assume` and `forbid`, as constraints
        self.status = "unknown"
        self.complete = False  # was it finished, with no limit in the way?
        self.constraints: list[Constraint] = []  # with `assumed`, they have no solution
        self.assumed: list[Constraint] = []  # those of `_asked` that play a part
        self.empty: Variable | None = None  # a variable that was declared with no values
        self.solution: Solution | None = None
        self.stats: Stats = trials.budget.stats

    @property
    def minimal(self) -> bool:
        """Is it proved that the conflict goes if any one of its constraints does?"""
        return self.status == "unsat" and self.complete

    @property
    def drop(self) -> list[Constraint] | None:
        """Constraints without which the model has a solution, or None if no such set is known.

        They are looked for when first asked for, in what was left of the time limit.
        """
        return self._repair.dropped

    @property
    def fewest(self) -> bool:
        """Is it proved that no smaller set than `drop` would do?"""
        return self._repair.proved

    @cached_property
    def _repair(self) -> Repair:
        if self.status == "sat":
            return Repair([], 0)
        if not (self.complete and self.constraints):
            return Repair()
        budget, spent = self._trials.budget, self.stats.seconds
        limit = budget.deadline - budget.started
        budget.started = time.perf_counter() - spent  # the clock stood still until now
        budget.deadline = budget.started + (spent + PATIENCE if limit == float("inf") else limit)
        repair = fewest_to_drop(self._trials, self._asked, self.constraints)
        self.stats.seconds = time.perf_counter() - budget.started
        return repair

    def __bool__(self) -> bool:
        return self.status == "unsat"

    def __repr__(self) -> str:
        lines = []
        for sentence, constraints in self._parts():
            lines.append(sentence)
            for name, condition, place in map(_cells, constraints):
                lines.append(f"  {name}{condition and ': '}{condition}{place and f'  ({place})'}")
        if self.solution is not None:
            lines.append(f"  {self.solution}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return display.block(
            *(
                display.paragraph(sentence) + display.table(map(_cells, listed), len(listed))
                for sentence, listed in self._parts()
            ),
            "" if self.solution is None else self.solution._repr_html_(),
        )

    def _parts(self) -> Iterator[tuple[str, Sequence[Constraint]]]:
        """Sentences, each with the constraints that it introduces."""
        asked = f" with {_in_a_row(self._asked)}" if self._asked else ""
        if self.status == "unknown":
            yield f"Time ran out before it was known whether there is a solution{asked}.", ()
        elif self.status == "sat":
            yield f"Nothing conflicts: there is a solution{asked}.", ()
        elif self.empty is not None:
            yield f"No solution: {self.empty} was declared with no values.", ()
        elif not self.constraints:
            yield f"No solution: the declared values do not allow {_in_a_row(self.assumed)}.", ()
        else:
            yield self._verdict(), self.constraints
            if self.complete:
                yield self._advice(), self.drop or ()

    def _verdict(self) -> str:
        opening = "No solution."
        if self.assumed:
            opening = f"No solution has {_in_a_row(self.assumed)}."
        elif self._asked:
            opening = "No solution, whatever is assumed."
        count, fault = len(self.constraints), "rule it out" if self.assumed else "conflict"
        if not self.complete:
            return (
                f"{opening} Time ran out with the cause narrowed to "
                f"{display.counted(count, 'constraint')}, which may not be minimal:"
            )
        if count == 1:
            alone = "rules it out" if self.assumed else "cannot hold"
            return f"{opening} This constraint {alone}:"
        return f"{opening} These {count:,} constraints {fault}, and each is needed for that:"

    def _advice(self) -> str:
        if self.drop is None:
            return "Time ran out before finding which constraints to drop."
        count = display.counted(len(self.drop), "constraint")
        if self.fewest:
            return f"Dropping {count} gives a solution, and no fewer will:"
        return (
            f"Dropping {count} gives a solution. Time ran out before proving that this is the "
            f"fewest; it takes at least {self._repair.at_least:,}:"
        )


def _in_a_row(suppositions: Sequence[Constraint]) -> str:
    more = f" and {len(suppositions) - 8:,} more" if suppositions[8:] else ""
    return " and ".join(each.name for each in suppositions[:8]) + more


def _cells(constraint: Constraint) -> tuple[str, str, str]:
    """Its name; its condition, if the name hides that; and where it was added."""
    condition = "" if constraint.label is None else replace(constraint, label=None).name
    return constraint.name, condition, display.place(constraint)
