"""What the `cspkit sudoku` commands print about a stream of puzzles."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import numpy as np

from cspkit.budget import Stats
from cspkit.cli.output import (
    Exit,
    count_summary,
    count_text,
    effort,
    exit_status,
    say,
    status_of,
)
from cspkit.model.display import counted
from cspkit.puzzles.sudoku.batch import Batch, Grids, clashing
from cspkit.puzzles.sudoku.batch_solving import Outcomes, uniqueness
from cspkit.puzzles.sudoku.formats.printer import Printer
from cspkit.puzzles.sudoku.formats.text_templates import as_json_fields, as_matrices
from cspkit.puzzles.sudoku.human.walkthrough import Explanation
from cspkit.puzzles.sudoku.puzzle import clash, puzzle_at

MAX_CLASHES = 20  # named on standard error; the output names them all

# What to call an outcome, by its count (up to 2) and whether it is complete.
VERDICTS = {
    (1, True): "unique",
    (2, True): "not unique",
    (2, False): "not unique, cut short",
    (0, True): "no solution",
    (1, False): "cut short: there may be another solution",
    (0, False): "cut short: there may be a solution",
}


@cache
def _json_verdict(count: int, complete: bool) -> str:
    fields = {"status": status_of(count, complete), "complete": complete}
    return json.dumps({**fields, "unique": uniqueness(count, complete)})[1:-1]


def json_tails(outcomes: Outcomes, counting: bool) -> list[str]:
    """The end of each puzzle's JSON object. `json.dumps` would take longer than solving."""
    start = f'"stats": {{"backend": {json.dumps(outcomes.backend)}, "nodes": '
    seconds = outcomes.seconds.tolist()
    spent = {each: f"{each:.6f}" for each in set(seconds)}
    counts, complete = outcomes.counts.tolist(), outcomes.complete.tolist()
    verdicts = map(_json_verdict, outcomes.counts.clip(max=2).tolist(), complete)
    tails = [
        f'{verdict}, {start}{nodes}, "seconds": {spent[each]}}}}}'
        for verdict, nodes, each in zip(verdicts, outcomes.nodes.tolist(), seconds, strict=True)
    ]
    return (
        [f'"count": {n}, {tail}' for n, tail in zip(counts, tails, strict=True)]
        if counting
        else tails
    )


def json_lines(outcomes: Outcomes, counting: bool = False) -> list[str]:
    batch = outcomes.batch
    solutions = [""] * len(batch) if counting else as_matrices(batch.rules, outcomes.firsts)
    for row in np.flatnonzero(outcomes.counts == 0):
        solutions[row] = ""
    parts = zip(as_json_fields(batch), solutions, json_tails(outcomes, counting), strict=True)
    return [f'{{{puzzle}, "solutions": [{solution}], {tail}' for puzzle, solution, tail in parts]


def show_unsolved(printer: Printer, batch: Batch) -> None:
    """Puzzles about which nothing was asked."""
    if printer.form == "json":
        tail = '"status": "unknown", "complete": true, "stats": {"nodes": 0, "seconds": 0.0}'
        printer.write([f"{{{fields}, {tail}}}" for fields in as_json_fields(batch)])
    else:
        printer.add(batch)


class Report:
    """Prints outcomes as they come, and keeps the tally that gives the exit status."""

    def __init__(self, printer: Printer, source: str, several: bool) -> None:
        self.printer, self.source, self.several = printer, source, several
        self.tally: Counter[tuple[int, bool]] = Counter()
        self.stats, self.started = Stats(), time.perf_counter()
        self.clashes = 0
        self.unread = False  # did time run out before the end of the file?

    def first_solutions(self, outcomes: Outcomes) -> None:
        batch, printer, reasons = outcomes.batch, self.printer, self._record(outcomes)
        if printer.form == "json":
            printer.write(json_lines(outcomes))
        elif printer.form in ("svg", "sheet"):  # one with no solution is drawn as it was given
            cells = np.where(outcomes.counts[:, None] > 0, outcomes.firsts, batch.cells)
            printer.add(replace(batch, cells=cells), batch.cells)
        elif self.several or outcomes.counts[0]:
            names = batch.names if printer.form == "grid" else [""] * len(batch)
            texts = printer.texts(replace(batch, cells=outcomes.firsts, names=names))
            odd = (outcomes.counts != 1) | ~outcomes.complete
            for row in np.flatnonzero(odd).tolist() if self.several else ():
                remark = f"# {self._verdict(outcomes, row)}{reasons.get(row, '')}"
                if not outcomes.counts[row]:
                    texts[row] = remark
                elif printer.form == "grid":
                    texts[row] = f"{remark}\n{texts[row]}"
                else:
                    texts[row] += f" {remark}"
            printer.write(texts)

    def counts(self, outcomes: Outcomes) -> None:
        self._record(outcomes)
        if self.printer.form == "json":
            self.printer.write(json_lines(outcomes, counting=True))
        else:
            pairs = zip(outcomes.counts.tolist(), outcomes.complete.tolist(), strict=True)
            lines = [count_text(count, done) for count, done in pairs]
            print("\n".join(lines), file=self.printer.stream, flush=True)

    def all_solutions(self, outcomes: Outcomes, parts: Iterator[Grids]) -> None:
        """`outcomes` is of one puzzle, and is filled in as `parts` is read."""
        batch, printer = outcomes.batch, self.printer
        if printer.form == "json":
            printer.stream.write(f'{{{as_json_fields(batch)[0]}, "solutions": [')
            for number, part in enumerate(parts):
                printer.stream.write(
                    ", " * bool(number) + ", ".join(as_matrices(batch.rules, part))
                )
            printer.write([f"], {json_tails(outcomes, counting=True)[0]}"])
        else:
            if self.several and printer.form in ("grid", "line"):
                printer.write([f"# puzzle {self.tally.total() + 1}"])
            for part in parts:
                givens = batch.cells.repeat(len(part), axis=0)
                printer.add(replace(batch, cells=part, names=[""] * len(part)), givens)
        self._record(outcomes)

    def explanation(self, outcomes: Outcomes, explanation: Explanation | None, brief: bool) -> None:
        """`outcomes` is of one puzzle. There is no explanation if time ran out."""
        self._record(outcomes)
        batch, printer = outcomes.batch, self.printer
        if printer.form == "json":
            fields: dict[str, Any] = {"grade": None, "level": None, "steps": []}
            if explanation:
                steps = [] if brief else [asdict(step) for step in explanation.steps]
                fields = {"grade": explanation.grade, "level": explanation.level, "steps": steps}
            printer.write([f"{json_lines(outcomes)[0][:-1]}, {json.dumps(fields)[1:]}"])
        elif brief:
            summary = explanation.summary if explanation else "Cut short."
            printer.add(replace(batch, names=[summary]))
        else:
            plain = replace(batch, symbols="")  # as the steps give values as numbers
            printer.add(plain)
            printer.write([str(explanation or "Cut short.")])

    def _verdict(self, outcomes: Outcomes, row: int) -> str:
        return VERDICTS[min(int(outcomes.counts[row]), 2), bool(outcomes.complete[row])]

    def _record(self, outcomes: Outcomes) -> dict[int, str]:
        """Add to the tally, and name the givens that clash. Returns those words, by row."""
        batch, counts = outcomes.batch, outcomes.counts
        self.tally.update(zip(counts.clip(max=2).tolist(), outcomes.complete.tolist(), strict=True))
        if outcomes.limit:
            say(outcomes.limit)
        self.stats.backend = outcomes.backend or self.stats.backend
        self.stats.nodes += int(outcomes.nodes.sum())
        self.stats.solutions += int(counts.sum())
        rows, reasons = np.flatnonzero((counts == 0) & outcomes.complete), {}
        for row in rows[clashing(batch.rules, batch.cells[rows])].tolist() if len(rows) else ():
            reasons[row] = f": {clash(puzzle_at(batch, row))}"
            self.clashes += 1
            if self.clashes <= MAX_CLASHES:
                say(f"{self.source}, line {batch.lines[row]}{reasons[row]}")
        return reasons

    def finish(self, counting: bool = False, quiet: bool = False) -> Exit:
        self.stats.seconds = time.perf_counter() - self.started
        if self.several:
            parts = [f"{self.tally[key]:,} {VERDICTS[key]}" for key in VERDICTS if self.tally[key]]
            summary = f"{counted(self.tally.total(), 'puzzle')}: {'; '.join(parts)}"
        else:
            ((count, complete),) = self.tally
            summary = VERDICTS[count, complete]
            if counting:
                summary = count_summary(self.stats.solutions, complete)
            elif count and complete:
                summary = f"solved; the solution is {summary}"
        if self.printer.form != "json" and not quiet:
            say(f"{summary} ({effort(self.stats)})" if self.stats.backend else summary)
        if self.unread:
            say("the time limit was reached; the rest of the file was not read")
            return Exit.CUT_SHORT
        return max(exit_status(status_of(count, done), done) for count, done in self.tally)
