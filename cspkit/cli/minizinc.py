"""`cspkit minizinc`: being a solver for MiniZinc, as the FlatZinc specification lays down."""

import signal
import time
from contextlib import closing
from functools import partial
from typing import Any

import click

from cspkit.backends.registry import BACKENDS
from cspkit.budget import Budget, Stats
from cspkit.cli import options
from cspkit.cli.output import Exit, effort, say
from cspkit.errors import LimitReached
from cspkit.files import source_name
from cspkit.formats.flatzinc.reader import FlatModel
from cspkit.formats.unpack import model_text
from cspkit.model.model import freeze
from cspkit.model.solution import Solution
from cspkit.solving.solver import Solver


@click.group()
def minizinc() -> None:
    """Be a solver for MiniZinc. To solve one model, `cspkit solve model.mzn data.dzn` is enough."""


@minizinc.command()
@click.argument("folder", required=False, metavar="[DIR]")
def register(folder: str | None) -> None:
    """Make `minizinc --solver cspkit` and the MiniZinc IDE work.

    The configuration goes into your MiniZinc folder, or into DIR, for MZN_SOLVER_PATH to name.
    """
    from cspkit.formats.minizinc import register

    say(f"wrote {register(folder)}")


@minizinc.command()
@click.argument("file")
@click.option("-a", "every", is_flag=True, help="All solutions, or each better one.")
@click.option("-n", "most", type=options.Whole(min=0), help="At most this many; 0 for all.")
@click.option("-i", "each_better", is_flag=True, help="Each better solution, when optimising.")
@click.option("-f", "free", is_flag=True, help="Ignore the search annotations.")
@click.option("-p", "workers", type=options.Whole(min=0), default=1, help="Workers.")
@click.option("-r", "seed", type=int, help="The random seed.")
@click.option("-s", "statistics", is_flag=True, help="Print statistics.")
@click.option("-t", "milliseconds", type=options.Whole(min=0), help="The time limit; 0 for none.")
@click.option("-v", "verbose", is_flag=True, help="Report progress on standard error.")
@click.option(
    "--backend",
    "-b",  # which is how `minizinc` passes it on
    type=click.Choice(["auto", *BACKENDS], case_sensitive=False),
    default="auto",
    help="What solves the model.",
)
def run(
    file: str,
    every: bool,
    most: int | None,
    each_better: bool,
    free: bool,
    workers: int,
    statistics: bool,
    milliseconds: int | None,
    verbose: bool,
    **keywords: Any,
) -> Exit:
    """Solve a FlatZinc file, with the flags and the output that MiniZinc expects."""
    answers = Answers(milliseconds / 1000 if milliseconds else None, verbose)
    for stop in signal.SIGINT, signal.SIGTERM:
        earlier = signal.signal(stop, answers.stop)
        click.get_current_context().call_on_close(partial(signal.signal, stop, earlier))
    stats, complete, model = Stats(), False, None
    try:
        with answers.budget.in_force():
            model = FlatModel(model_text(file), source_name(file), free)
        left = max(answers.budget.remaining(), 0) if milliseconds else None
        keywords |= {"workers": max(workers, 1), "time_limit": left, "progress": answers.go_on}
        solver = Solver(model, **keywords)
        try:
            if freeze(model).objective is not None:
                complete = answers.best(model, solver, every or each_better)
            else:
                complete = answers.some(
                    model, solver, (0 if every else 1) if most is None else most
                )
        finally:
            stats = solver.stats
    except LimitReached:
        pass
    answers.finish(complete)
    if statistics:
        _print_statistics(model, stats, answers)
    if verbose:
        say(f"% {effort(stats)}")
    return Exit.SOLVED


class Answers:
    """Prints solutions. A signal ends the search at its next report, so none is printed in part."""

    def __init__(self, time_limit: float | None, verbose: bool) -> None:
        self.budget, self.stopped = Budget(time_limit, self.go_on), False
        self.found, self.objective, self.verbose = 0, None, verbose
        self.bound = None
        self.held: tuple[FlatModel, Solution] | None = None  # the best, if it is not yet printed

    def stop(self, *_: Any) -> None:
        self.stopped = True

    def go_on(self, stats: Stats) -> None:
        if self.stopped:
            raise LimitReached("stopped by a signal")

    def some(self, model: FlatModel, solver: Solver, most: int) -> bool:
        """Up to `most` solutions, or all if that is 0. Was the search space exhausted?"""
        if most == 1:
            if result := solver.solve():
                self._print(model, result)
            return result.status == "unsat"
        listing: Any = solver.solutions(model.on)
        with closing(listing):
            for solution in listing:
                self._print(model, solution)
                if self.found == most:
                    return False
        return True

    def best(self, model: FlatModel, solver: Solver, each_better: bool) -> bool:
        def note(result: Any) -> None:
            self.objective = result.objective
            if each_better:
                self._print(model, result)
            else:
                self.held = model, result
            if self.verbose:
                say(f"% objective {result.objective} ({effort(result.stats)})")

        result = solver.solve(on_improve=note)
        if doubt := result and model.doubt(result):
            say(doubt)
        else:
            self.bound = result.bound
        return result.complete and not doubt

    def _print(self, model: FlatModel, solution: Solution) -> None:
        self.found += 1
        print(f"{model.show(solution)}\n----------".lstrip(), flush=True)

    def finish(self, complete: bool) -> None:
        if self.held is not None:
            self._print(*self.held)
        if complete:
            print("==========" if self.found else "=====UNSATISFIABLE=====")
        elif not self.found:
            print("=====UNKNOWN=====")


def _print_statistics(model: FlatModel | None, stats: Stats, answers: Answers) -> None:
    searching = max(stats.seconds - stats.build_seconds, 0)
    figures = {
        "objective": answers.objective,
        "objectiveBound": answers.bound,
        "solutions": stats.solutions,
        "variables": model and freeze(model).size,
        "nodes": stats.nodes,
        "failures": stats.failures,
        "restarts": stats.restarts,
        "nogoods": stats.learnt,
        "propagations": stats.checks,
        "initTime": f"{time.perf_counter() - answers.budget.started - searching:.4f}",
        "solveTime": f"{searching:.4f}",
    }
    for name, value in figures.items():
        if value is not None:
            print(f"%%%mzn-stat: {name}={value}")
    print("%%%mzn-stat-end")
