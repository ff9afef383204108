"""`Study`: the runs of `compare` on many instances, and the tables and plots made from them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean, geometric_mean, median
from typing import TYPE_CHECKING, Any, Self

from cspkit.analysis.comparing import tables
from cspkit.analysis.comparing.instances import distinct
from cspkit.analysis.comparing.report import Comparison, answer
from cspkit.analysis.comparing.runs import FAILURES, Row, is_better
from cspkit.analysis.comparing.tables import Part, Table
from cspkit.drawing import saving
from cspkit.errors import ModelError
from cspkit.files import (
    TEXT_ENDINGS,
    FilePath,
    csv_text,
    ending_among,
    make_folder,
    write_file,
)
from cspkit.model.display import counted, listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENDINGS = (".csv", ".md", ".tex", *saving.ENDINGS)

# For each way of timing a run: the row's attribute, and what a caption calls it.
CLOCKS = {
    "wall": ("seconds", "seconds"),
    "cpu": ("cpu_seconds", "CPU seconds"),
    "search": ("solve_seconds", "seconds of search"),
}
SHORTEST = 0.001  # seconds; a mean of logarithms, or a logarithmic axis, cannot take 0


@dataclass(frozen=True)
class Run:
    """All the solvers on one instance, with one seed."""

    instance: str
    seed: int | None
    comparison: Comparison
    size: Any = None  # in a sweep
    seeded: bool = False  # did the model take the seed, so that another seed is another model?

    @property
    def model(self) -> str:
        """A name that is the same for the runs that must agree."""
        return str(self) if self.seeded else self.instance

    def __str__(self) -> str:
        return self.instance if self.seed is None else f"{self.instance}, seed {self.seed}"


@dataclass(frozen=True, repr=False)
class Study:
    """What `compare` returns for many instances."""

    runs: Sequence[Run]
    time_limit: float
    clock: str = "wall"

    def __post_init__(self) -> None:
        if self.clock not in CLOCKS:
            raise ModelError(f"clock must be one of {', '.join(CLOCKS)}, not {self.clock!r}")

    @property
    def solvers(self) -> list[str]:
        return [row.label for row in self.runs[0].comparison]

    @property
    def disagreements(self) -> list[str]:
        return [f"{run}: {fault}" for run in self.runs for fault in run.comparison.disagreements]

    @property
    def agree(self) -> bool:
        return not self.disagreements

    @property
    def complete(self) -> bool:
        """Did some solver finish on every instance, with every seed?"""
        return all(run.comparison.complete for run in self.runs)

    def timed(self, clock: str) -> Self:
        """The same runs, with their times read from another clock."""
        return replace(self, clock=clock)

    def times(self, solver: str) -> list[float | None]:
        """The seconds for each of `runs`, or None where the solver did not solve it."""
        if solver not in self.solvers:
            raise ModelError(f"there is no solver {solver!r}; they are {listing(self.solvers)}")
        return [self._time(run, run.comparison[solver]) for run in self.runs]

    def _time(self, run: Run, row: Row) -> float | None:
        if not self._is_solved(run, row):
            return None
        if (seconds := getattr(row, CLOCKS[self.clock][0])) is None:
            raise ModelError(f"{row.label} gives no CPU time; choose the wall or the search clock")
        return max(float(seconds), SHORTEST)

    def _is_solved(self, run: Run, row: Row) -> bool:
        return row.complete and row.seconds <= self.time_limit and not _is_disputed(run, row)

    # The data

    def records(self) -> list[dict[str, Any]]:
        """A dict for each solver in each run: the lines of the CSV."""
        return [
            {
                **self.first_columns(run),
                "setting": row.label,
                **_fields(row, "backend status complete count objective"),
                **_fields(row.stats, "nodes checks failures"),
                **_fields(row, "build_seconds solve_seconds read_seconds seconds cpu_seconds"),
                "bound": row.bound,
                "solved": self._is_solved(run, row),
                "note": row.note,
            }
            for run, row in self._rows()
        ]

    def summary(self) -> list[dict[str, Any]]:
        """A dict for each solver."""
        return [self._summary(solver, self.times(solver)) for solver in self.solvers]

    def _summary(self, solver: str, times: list[float | None]) -> dict[str, Any]:
        rows = [(run, run.comparison[solver]) for run in self.runs]
        return {
            "solver": solver,
            "runs": len(times),
            "solved": sum(each is not None for each in times),
            "par2": fmean(each or 2 * self.time_limit for each in times),
            "geometric_mean": geometric_mean(x or max(self.time_limit, SHORTEST) for x in times),
            "best": sum(_has_best(run, row, self._models[run.model]) for run, row in rows),
            "failed": sum(row.status in FAILURES for _, row in rows),
        }

    def _rows(self) -> Iterator[tuple[Run, Row]]:
        return ((run, row) for run in self.runs for row in run.comparison)

    def first_columns(self, run: Run) -> dict[str, Any]:
        return {"instance": run.instance, "seed": run.seed}

    @cached_property
    def _models(self) -> dict[str, list[Run]]:
        return _grouped(self.runs, lambda run: run.model)

    @cached_property
    def _optimised(self) -> dict[str, list[Run]]:
        """The models on which some solver reached an objective."""
        return {name: runs for name, runs in self._models.items() if _best(runs) is not None}

    # The tables

    def csv(self) -> str:
        return _csv(self.records())

    def table(self, *measures: str) -> str:
        return tables.as_text(self._page(*measures))

    def markdown(self, *measures: str) -> str:
        return tables.as_markdown(self._page(*measures))

    def latex(self, *measures: str) -> str:
        return tables.as_latex(self._page(*measures))

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        return tables.as_html(self._page())

    def _page(self, *measures: str) -> list[Part]:
        body = self._body(*measures)
        troubles = _grouped(
            ((run, row) for run, row in self._rows() if row.note and row.status != "wrong"),
            lambda each: (each[1].label, each[1].status, each[1].note),
        )
        notes = [
            f"{label} on {listing((str(run) for run, _ in where), 3)} ({status}): {note}"
            for (label, status, note), where in troubles.items()
        ]
        verdict = "No answer contradicts another." if self.agree else "The solvers DISAGREE."
        return [*self._alarms(), *body, *notes, verdict]

    def _alarms(self) -> list[Part]:
        return [f"DISAGREE at {each}" for each in self.disagreements]

    def _body(self, *measures: str) -> list[Part]:
        if measures:
            raise ModelError("measures are for a sweep; give sizes too")
        return [self._by_instance(), self._totals()]

    def _by_instance(self) -> Table:
        rows = [["instance", "answer", *self.solvers]]
        for name, runs in self._models.items():
            rows.append([name, _known(runs), *(self._cell(runs, x) for x in self.solvers)])
        caption = f"Time to solve, in {CLOCKS[self.clock][1]}"
        if len(self._models) < len(self.runs):
            caption += " (the median of the seeds that were solved)"
        return Table(caption, rows, 2)

    def _cell(self, runs: list[Run], solver: str) -> str:
        rows = [run.comparison[solver] for run in runs]
        if times := [seconds for seconds in map(self._time, runs, rows) if seconds is not None]:
            share = f" ({len(times)} of {len(runs)})" if len(times) < len(runs) else ""
            return f"{median(times):.3f}{share}"
        for row in rows:
            if row.status in (*FAILURES, "unsupported"):
                return row.status
            if row.complete:
                return "late" if row.seconds > self.time_limit else "disputed"
        best = _best(runs, solver)
        return "-" if best is None else answer(best)

    def _totals(self) -> Table:
        summary = self.summary()
        columns = {"solver": "solver", "solved": "solved"}
        columns |= {"par2": "PAR2", "geometric_mean": "geometric mean"}
        columns |= {"best": "best objective"} if self._optimised else {}
        columns |= {"failed": "failed"} if any(each["failed"] for each in summary) else {}
        rows = [
            [f"{x:.3f}" if isinstance(x, float) else str(x) for x in map(each.get, columns)]
            for each in summary
        ]
        caption = f"{counted(len(self.runs), 'run')} of each solver, with a limit of "
        caption += f"{self.time_limit:g} s"
        if self.clock != "wall":
            caption += f"; times in {CLOCKS[self.clock][1]}"
        return Table(caption, [list(columns.values()), *rows], 1)

    # The plots

    def cactus(self) -> "Figure":
        """How many runs each solver solves within each time."""
        from cspkit.analysis.comparing import plots

        times = {solver: self.times(solver) for solver in self.solvers}
        return plots.cactus(times, self.time_limit, CLOCKS[self.clock][1])

    def scatter(self, one: str, other: str) -> "Figure":
        """A point for each run, at the two solvers' times."""
        from cspkit.analysis.comparing import plots

        across, up = (one, self.times(one)), (other, self.times(other))
        return plots.scatter(across, up, self.time_limit, CLOCKS[self.clock][1])

    def objective(self, instance: str) -> "Figure":
        """Each solver's best objective and its bound, as time goes on."""
        from cspkit.analysis.comparing import plots

        if instance not in self._optimised:
            known = listing(map(repr, self._optimised)) or "none"
            raise ModelError(f"{instance!r} is not an instance with an objective; they are {known}")
        runs = self._optimised[instance]
        rows = {solver: [run.comparison[solver] for run in runs] for solver in self.solvers}
        return plots.objective(instance, rows)

    def _plot(self, *measures: str) -> "Figure":
        return self.cactus()

    # The files

    def save(self, path: FilePath, *measures: str) -> None:
        """Write the runs as CSV, the tables or the plot, as the name's ending says."""
        ending = ending_among(path, (*ENDINGS, *TEXT_ENDINGS))
        if ending in saving.ENDINGS:
            from cspkit.analysis.comparing import plots

            plots.save(self._plot(*measures), path)
        elif ending == ".csv":
            write_file(path, self.csv())
        else:
            write = {".md": tables.as_markdown, ".tex": tables.as_latex}.get(ending, tables.as_text)
            write_file(path, write(self._page(*measures)).rstrip("\n") + "\n")

    def report(self, folder: FilePath) -> None:
        """Write every table and plot into a folder."""
        from cspkit.analysis.comparing import plots

        folder = make_folder(folder)
        write_file(folder / "runs.csv", self.csv())
        write_file(folder / "summary.csv", _csv(self.summary()))
        if moments := [
            {
                **self.first_columns(run),
                "setting": row.label,
                **_fields(each, "seconds objective bound"),
            }
            for run, row in self._rows()
            for each in row.history
        ]:
            write_file(folder / "objective.csv", _csv(moments))
        for name, table in ("summary", self._totals()), ("instances", self._by_instance()):
            write_file(folder / f"{name}.md", tables.as_markdown([*self._alarms(), table]))
            write_file(folder / f"{name}.tex", tables.as_latex([*self._alarms(), table]))
        first, *others = self.solvers
        figures: list[tuple[str, Callable[[], Figure]]] = [("cactus", self.cactus)]
        figures += [(f"scatter {x}", partial(self.scatter, first, x)) for x in others]
        figures += [(f"objective {x}", partial(self.objective, x)) for x in self._optimised]
        names = distinct(_file_name(name) for name, _ in figures)
        for name, (_, draw) in zip(names, figures, strict=True):
            stem = re.sub(r" \((\d+)\)", r"--\1", name)  # which is no other plot's own name
            plots.save(draw(), *(folder / f"{stem}{end}" for end in (".pdf", ".png")))


def _file_name(name: str) -> str:
    """One that any system and LaTeX's `includegraphics` can take."""
    return "-".join(re.findall(r"[a-z0-9_]+", name.lower()))[:100]


def _csv(records: Sequence[dict[str, Any]]) -> str:
    return csv_text([records[0], *(record.values() for record in records)])


def _fields(source: Any, names: str) -> dict[str, Any]:
    values = {name: getattr(source, name) for name in names.split()}
    return {k: round(v, 6) if k.endswith("seconds") and v else v for k, v in values.items()}


def _grouped(items: Iterable[Any], key: Callable[[Any], Any]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _best(runs: Iterable[Run], solver: str | None = None) -> Row | None:
    """The row with the best objective, of one solver or of any."""
    rows = [row for run in runs for row in run.comparison if solver in (None, row.label)]
    reached = [row for row in rows if row.objective is not None]
    return min(reached, key=lambda row: row.objective * (1 - 2 * row.maximize), default=None)


def _is_disputed(run: Run, row: Row) -> bool:
    return any(fault.label == row.label for fault in run.comparison.disagreements)


def _has_best(run: Run, row: Row, runs: Iterable[Run]) -> bool:
    """A disputed run neither has the best objective nor takes it from another."""
    if row.objective is None or _is_disputed(run, row):
        return False
    rivals = (x for each in runs for x in each.comparison if not _is_disputed(each, x))
    reached = (x.objective for x in rivals if x.objective is not None)
    return not any(is_better(each, row.objective, row.maximize) for each in reached)


def _known(runs: list[Run]) -> str:
    """The most that any solver established."""
    if not all(run.comparison.agree for run in runs):
        return "DISAGREE"
    rows = [row for run in runs for row in run.comparison]
    row = next((row for row in rows if row.complete), None) or _best(runs)
    row = row or max(rows, key=lambda row: (row.count or 0, row.status == "sat"))
    return answer(row) if row.has_solution or row.complete else "unknown"
