"""How hard a step is, and from its steps, how hard a puzzle is."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

LEVELS = "easy", "medium", "hard", "fiendish"
THRESHOLDS = 2.3, 3.3, 4.3  # the scores at which the levels after the first begin
ROUTINE = 0.05  # how much a step of difficulty 1 adds to the work; a harder one adds its excess too


def difficulty(rules: float, cases: int) -> float:
    """The number of rules, a half for a supposition, and another each time its cases double."""
    return round(rules + (1 + math.log2(cases)) / 2 if cases else rules, 2)


@dataclass(frozen=True, order=True)
class Grade:
    """Grades compare by `score`, which no further step can lower. One also equals its `level`."""

    score: float
    hardest: float  # the greatest `difficulty` of a step
    steps: int

    @classmethod
    def of(cls, difficulties: Iterable[float]) -> "Grade":
        each = list(difficulties)
        hardest = max(each, default=0)
        score = math.log2(max(hardest, 1)) + math.log10(1 + sum(each) - (1 - ROUTINE) * len(each))
        return cls(round(score, 1), hardest, len(each))

    @property
    def level(self) -> str:
        return LEVELS[bisect_right(THRESHOLDS, self.score)]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Grade):
            return vars(self) == vars(other)
        return self.level == other if isinstance(other, str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.level)

    def __float__(self) -> float:
        return self.score

    def __str__(self) -> str:
        return self.level
