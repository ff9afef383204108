"""`Sweep`: a study whose instances are the sizes of one model, with measures against the size."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cspkit.analysis.comparing.measures import MEASURES, Point, measured
from cspkit.analysis.comparing.runs import Row
from cspkit.analysis.comparing.study import Run, Study
from cspkit.analysis.comparing.tables import Part, Table
from cspkit.errors import ModelError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMS = {"seconds": ".4f", "solvable": ".0%", "objective": ",.12g", "bound": ",.12g"}


@dataclass(frozen=True, repr=False)
class Sweep(Study):
    """What `compare` returns for a range of sizes."""

    parameter: str = "size"

    def series(self, measure: str = "nodes") -> dict[str, list[Point]]:
        """For each setting, the median of each size's repeats; for `solvable`, the share."""
        if measure not in MEASURES:
            raise ModelError(f"measure must be one of {', '.join(MEASURES)}, not {measure!r}")
        grouped: dict[str, dict[Any, list[Row]]] = {}
        for run, row in self._rows():
            grouped.setdefault(row.label, {}).setdefault(run.size, []).append(row)
        return {
            label: [measured(size, rows, measure) for size, rows in by_size.items()]
            for label, by_size in grouped.items()
        }

    def plot(self, *measures: str) -> "Figure":
        """A matplotlib figure, with a panel for each measure: nodes and seconds unless given."""
        from cspkit.analysis.comparing import plots

        panels = {each: self.series(each) for each in measures or ("nodes", "seconds")}
        return plots.sweep(self.parameter, panels)

    _plot = plot

    def first_columns(self, run: Run) -> dict[str, Any]:
        return {"size": run.size, "seed": run.seed}

    def _body(self, *measures: str) -> list[Part]:
        """A table for each measure, nodes unless given."""
        parts: list[Part] = [self._table(measure) for measure in measures or ("nodes",)]
        if not all(row.complete for _, row in self._rows()):
            parts.append("* A run was cut short or refused, so the true figure may differ.")
        return parts

    def _table(self, measure: str) -> Table:
        series = self.series(measure)
        rows = [[self.parameter, *series]]
        for points in zip(*series.values(), strict=True):
            rows.append([str(points[0].size), *(_cell(point, measure) for point in points)])
        repeats = len({run.seed for run in self.runs})
        summary = "the share" if measure == "solvable" else "the median"
        remark = f" ({summary} of {repeats} repeats)" if repeats > 1 else ""
        return Table(measure.capitalize() + remark, rows, 0)


def _cell(point: Point, measure: str) -> str:
    text = "-" if point.value is None else format(float(point.value), FORMS.get(measure, ",.0f"))
    return text + "*" * (not point.complete)
