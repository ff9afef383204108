"""`Comparison`: the outcome of `compare`, as data, as text and as HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cspkit.analysis.comparing import tables
from cspkit.analysis.comparing.disagreements import Disagreement
from cspkit.analysis.comparing.runs import Row
from cspkit.model import display
from cspkit.model.solution import Solution

COMPARED = {"all": "solution sets", "count": "counts", "one": "satisfiability"}
HEADER = ("answer", "build s", "solve s", "nodes", "checks")  # after the label


@dataclass(frozen=True, repr=False)
class Comparison:
    """Iterate over it for the rows, or index it by a row's label."""

    rows: Sequence[Row]
    compared: str  # "solution sets", "counts", "optima" or "satisfiability"
    disagreements: Sequence[Disagreement]
    _reason: str = ""  # why nothing more was compared

    @property
    def agree(self) -> bool:
        """Does nothing contradict anything? A backend that was cut short claims little."""
        return not self.disagreements

    @property
    def witness(self) -> Solution | None:
        """An assignment on which the backends disagree."""
        return next((each.witness for each in self.disagreements if each.witness), None)

    @property
    def complete(self) -> bool:
        """Did any backend finish?"""
        return any(row.complete for row in self.rows)

    @property
    def status(self) -> str:
        """The most that any backend established."""
        statuses = {row.status for row in self.rows}
        return next((each for each in ("optimal", "sat", "unsat") if each in statuses), "unknown")

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: str | int) -> Row:
        return (
            {row.label: row for row in self.rows}[key] if isinstance(key, str) else self.rows[key]
        )

    def __bool__(self) -> bool:
        return self.agree

    def __repr__(self) -> str:
        return tables.as_text([self._table(), *self._remarks()])

    def _repr_html_(self) -> str:
        return tables.as_html([self._table(), *self._remarks()])

    def _table(self) -> tables.Table:
        """Checks are shown only for the settings of one backend: each counts them its own way."""
        rows = list(map(_cells, self.rows))
        if len(self.rows) > 1 and len({row.backend for row in self.rows}) == 1:
            return tables.Table("", [("setting", *HEADER), *rows], 2)
        return tables.Table("", [cells[:-1] for cells in [("backend", *HEADER), *rows]], 2)

    def _remarks(self) -> list[str]:
        """Refusals, witnesses and, last, the verdict."""
        remarks = [row.note for row in self.rows if row.note and row.status != "wrong"]
        remarks += map(str, self.disagreements)
        finished = sum(row.complete for row in self.rows)
        subject = f"{self.compared} ({self._reason})" if self._reason else self.compared
        if not self.agree:
            return [*remarks, f"The backends DISAGREE on {subject}."]
        if finished > 1:
            return [*remarks, f"The {finished} that finished agree on {subject}."]
        who = "Only one" if finished else "None"
        return [*remarks, f"{who} finished, so {subject} could not be compared in full."]


def _cells(row: Row) -> tuple[str, ...]:
    if row.status == "unsupported":
        return row.label, "unsupported", "", "", "", ""
    times = f"{row.build_seconds:.4f}", f"{row.solve_seconds:.4f}"
    return row.label, answer(row), *times, f"{row.nodes:,}", f"{row.stats.checks:,}"


def answer(row: Row) -> str:
    if row.count:
        solutions = display.counted(row.count, "solution")
        return solutions if row.complete else f"at least {solutions}"
    if row.objective is not None:
        return f"{'optimal' if row.complete else 'reached'} {row.objective}"
    return row.status
