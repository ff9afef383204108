"""`Sweep`: the outcome of `compare` over a range of sizes, as data, tables, CSV and plots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cspkit.analysis.comparing.measures import MEASURES, Point, measured
from cspkit.analysis.comparing.report import Comparison
from cspkit.analysis.comparing.runs import Row
from cspkit.drawing import saving
from cspkit.errors import CspError, ModelError
from cspkit.files import FilePath, csv_text, ending_among, replacing, write_file
from cspkit.model import display

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENDINGS = (".csv", *saving.ENDINGS)


@dataclass(frozen=True)
class Run:
    """All the settings on one model."""

    size: Any
    seed: int
    comparison: Comparison


@dataclass(frozen=True, repr=False)
class Sweep:
    """What `compare` returns for a range of sizes."""

    parameter: str
    runs: Sequence[Run]

    @property
    def agree(self) -> bool:
        return all(run.comparison.agree for run in self.runs)

    @property
    def complete(self) -> bool:
        """Did some setting finish on every model?"""
        return all(run.comparison.complete for run in self.runs)

    def series(self, measure: str = "nodes") -> dict[str, list[Point]]:
        """For each setting, the median of each size's repeats; for `solvable`, the share."""
        if measure not in MEASURES:
            raise ModelError(f"measure must be one of {', '.join(MEASURES)}, not {measure!r}")
        grouped: dict[str, dict[Any, list[Row]]] = {}
        for run in self.runs:
            for row in run.comparison:
                grouped.setdefault(row.label, {}).setdefault(run.size, []).append(row)
        return {
            label: [measured(size, rows, measure) for size, rows in by_size.items()]
            for label, by_size in grouped.items()
        }

    def records(self) -> list[dict[str, Any]]:
        """A dict for each setting on each model: the lines of the CSV."""
        return [
            {
                "size": run.size,
                "seed": run.seed,
                "setting": row.label,
                "backend": row.backend,
                **{
                    name: getattr(row, name)
                    for name in ("status", "complete", "count", "objective")
                },
                **{name: getattr(row.stats, name) for name in ("nodes", "checks", "failures")},
                "build_seconds": round(row.build_seconds, 6),
                "solve_seconds": round(row.solve_seconds, 6),
            }
            for run in self.runs
            for row in run.comparison
        ]

    def csv(self) -> str:
        records = self.records()
        return csv_text([records[0], *(record.values() for record in records)])

    def plot(self, *measures: str) -> "Figure":
        """A matplotlib figure, with a panel for each measure: nodes and seconds unless given."""
        return plotter()(
            self.parameter, {m: self.series(m) for m in measures or ("nodes", "seconds")}
        )

    def save(self, path: FilePath, *measures: str) -> None:
        """Write the CSV or the plot, as the name's ending says."""
        if (ending := ending_among(path, ENDINGS)) == ".csv":
            write_file(path, self.csv())
        else:
            with replacing(path) as scratch:
                self.plot(*measures).savefig(scratch, format=ending[1:], dpi=150)

    def table(self, *measures: str) -> str:
        """A table for each measure, nodes unless given, and then the verdict."""
        parts = []
        for measure in measures or ("nodes",):
            rows = self._rows(measure)
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
            parts.append("\n".join([self._caption(measure), *lines]))
        return "\n\n".join([*parts, "\n".join(self._notes())])

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        header, *rows = self._rows("nodes")
        return display.block(
            display.paragraph(self._caption("nodes")),
            display.table(rows, len(rows), header),
            *map(display.paragraph, self._notes()),
        )

    def _rows(self, measure: str) -> list[list[str]]:
        series = self.series(measure)
        rows = [[self.parameter, *series]]
        for points in zip(*series.values(), strict=True):
            rows.append([str(points[0].size), *(_cell(point, measure) for point in points)])
        return rows

    def _caption(self, measure: str) -> str:
        repeats = len({run.seed for run in self.runs})
        summary = "the share" if measure == "solvable" else "the median"
        return measure.capitalize() + (f" ({summary} of {repeats} repeats)" if repeats > 1 else "")

    def _notes(self) -> list[str]:
        notes = []
        if not all(row.complete for run in self.runs for row in run.comparison):
            notes.append("* A run was cut short or refused, so the true figure may be higher.")
        for run in self.runs:
            where = f"DISAGREE at {self.parameter}={run.size}, seed {run.seed}"
            notes += [f"{where}: {fault}" for fault in run.comparison.disagreements]
        return [*notes, "No answer contradicts another."] if self.agree else notes


def _cell(point: Point, measure: str) -> str:
    form = {"seconds": ".4f", "solvable": ".0%"}.get(measure, ",.0f")
    return ("-" if point.value is None else format(point.value, form)) + "*" * (not point.complete)


def plotter() -> Callable[[str, Mapping[str, Mapping[str, Sequence[Point]]]], "Figure"]:
    """The function that draws, if matplotlib is there."""
    try:
        from cspkit.analysis.comparing.plots import draw
    except ModuleNotFoundError:
        raise CspError("plots need matplotlib: pip install matplotlib") from None
    return draw
