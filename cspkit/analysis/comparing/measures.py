"""What a sweep measures, summed up over the repeats of one size."""

from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from cspkit.analysis.comparing.runs import FAILURES, Row

MEASURES = ("nodes", "checks", "failures", "seconds", "solvable", "objective", "bound")


@dataclass(frozen=True)
class Point:
    """One setting at one size. Unless `complete`, some repeat was cut short."""

    size: Any
    value: float | None  # None if there was nothing to measure
    low: float
    high: float
    complete: bool


def measured(size: Any, rows: list[Row], measure: str) -> Point:
    complete = all(row.complete for row in rows)
    rows = [row for row in rows if row.status not in (*FAILURES, "unsupported")]
    if rows and measure == "solvable":
        least = fmean(row.has_solution for row in rows)
        most = fmean(row.status != "unsat" for row in rows)
        decided = any(row.status != "unknown" for row in rows)
        return Point(size, least if decided else None, least, most, complete)
    sources = rows if measure in ("objective", "bound") else [row.stats for row in rows]
    figures = [figure for each in sources if (figure := getattr(each, measure)) is not None]
    if not figures:
        return Point(size, None, 0, 0, complete)
    return Point(size, median(figures), min(figures), max(figures), complete)
