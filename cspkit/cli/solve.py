"""`cspkit solve`."""

from collections.abc import Iterator
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.answers import MARKUP, Subject, answer
from cspkit.cli.output import Exit, reading, say
from cspkit.drawing.saving import ENDINGS, Drawn
from cspkit.errors import LimitReached
from cspkit.formats.python import blaming
from cspkit.formats.statement import Statement
from cspkit.loading import read_statement
from cspkit.model.model import Model
from cspkit.model.solution import Solution
from cspkit.solving.options import Options
from cspkit.solving.results import Result
from cspkit.solving.solver import Solver


class ModelFile(Subject[Solution]):
    def __init__(self, statement: Statement, optimal: bool, announce: bool) -> None:
        super().__init__()
        self.statement, self.optimal, self.announce = statement, optimal, announce
        self.endings = (*MARKUP, *ENDINGS) if statement.show else ()  # `show` may return any
        self.fields |= {"objective": None, "bound": None, "gap": None}

    def prepare(self, keywords: Any) -> Solver:
        left = self.statement.time_left(keywords["time_limit"])
        self.solver = Solver(self.statement.model, **keywords | {"time_limit": left})
        return self.solver

    def first(self, keywords: Any) -> tuple[Solution | None, bool]:
        result = self.prepare(keywords).solve(on_improve=_announce if self.announce else None)
        self.fields |= {"objective": result.objective, "bound": result.bound, "gap": result.gap}
        if doubt := result and self.statement.doubt and self.statement.doubt(result):
            say(doubt)
            self.fields |= {"bound": None, "gap": None}
        return result or None, result.complete and not doubt

    def every(self, keywords: Any) -> Iterator[Solution]:
        return self.prepare(keywords).solutions(self.statement.on, optimal=self.optimal)

    def count(self, checkpoint: str | None, keywords: Any) -> int:
        return self.prepare(keywords).count(
            self.statement.on, optimal=self.optimal, checkpoint=checkpoint
        )

    def stats(self) -> Stats:
        return self.solver.stats

    def as_json(self, solution: Solution) -> Any:
        return self.statement.values(solution)

    def as_text(self, solution: Solution) -> Iterator[str | Drawn]:
        yield (self.statement.show or _plainly)(solution)
        if self.fields["objective"] is not None:
            yield f"objective = {self.fields['objective']}"


class Unread(ModelFile):
    """Time ran out in reading the file, so every question is cut short."""

    def __init__(self, cut: LimitReached, seconds: float) -> None:
        super().__init__(Statement(Model()), optimal=False, announce=False)
        self.cut, self.seconds = cut, seconds

    def prepare(self, keywords: Any) -> Solver:
        raise self.cut

    def stats(self) -> Stats:
        return Stats(seconds=self.seconds)


def _announce(result: Result) -> None:
    say(f"found objective {result.objective} after {result.stats.seconds:.3f} s")


def _plainly(solution: Solution) -> str:
    """A line for each variable or array."""
    lines = []
    for name, value in solution.items():
        rows = value.tolist() if hasattr(value, "ndim") else value
        if getattr(value, "ndim", 0) > 1:
            lines += [f"{name} =", *(f"  {row}" for row in rows)]
        else:
            lines.append(f"{name} = {rows}")
    return "\n".join(lines)


@click.command()
@options.model_file
@options.all_or_count
@click.option("--optimal", is_flag=True, help="With --all or --count: only the optimal solutions.")
@options.search
@options.checkpoint
@options.heuristics
@options.tuning
@options.as_json
@options.output
def solve(
    file: str,
    parameters: dict[str, Any],
    kind: str | None,
    list_all: bool,
    count: bool,
    optimal: bool,
    checkpoint: str | None,
    tuning: dict[str, Any],
    as_json: bool,
    output: str | None,
    **keywords: Any,
) -> Exit:
    """Solve a model file, or a gallery model by name.

    FILE is a .py model, .dlx, .xml (XCSP3), .fzn (FlatZinc), .mzn (MiniZinc, with its DATA files),
    .col (DIMACS) or .non (a nonogram), or a name that `cspkit models` lists.
    It may be compressed, as in a.xml.lzma. With an objective, the solution
    is the best one.
    """
    question = options.question(list_all, count, checkpoint)
    settings: Any = tuning | keywords
    Options.of(settings)  # a slip is reported before a slow file is read
    limit = settings["time_limit"]
    try:
        with reading(file):
            statement = read_statement(file, parameters, kind, question=question, time_limit=limit)
        subject = ModelFile(statement, optimal, announce=not as_json)
    except LimitReached as cut:
        subject = Unread(cut, limit or 0.0)
    with blaming(subject.statement.source):
        return answer(subject, question, as_json, output, checkpoint, settings)
