"""What a sweep measures, summed up over the repeats of one size."""

from dataclasses import dataclass
from statistics import median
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
        share = sum(row.status in ("sat", "optimal") for row in rows) / len(rows)
        return Point(size, share, share, share, complete)
    sources = rows if measure in ("objective", "bound") else [row.stats for row in rows]
    figures = [figure for each in sources if (figure := getattr(each, measure)) is not None]
    if not figures:
        return Point(size, None, 0, 0, complete)
    return Point(size, median(figures), min(figures), max(figures), complete)
