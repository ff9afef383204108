"""One CP-SAT search, as a generator.

CP-SAT keeps the thread that calls it until it is done, and reports through a callback. So it gets
a thread of its own, and the caller's stays free to watch the clock and to hear Ctrl-C.
"""

import atexit
import math
import threading
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any

from ortools.sat.python import cp_model

from cspkit.backends.cpsat.parameters import Tuning
from cspkit.budget import Budget
from cspkit.errors import LimitReached, Unsupported

Row = tuple[int, ...]  # the values of the variables that were asked for

PATIENCE = 0.5  # seconds to wait for a stopped search; some steps of presolve do not listen
ROUNDING = 1e-4  # by which its floating-point bound on a whole cost might be too high

_running: set["Search"] = set()


class Search(cp_model.CpSolverSolutionCallback):
    """`wanted` sees each solution on CP-SAT's thread, and says whether to hand it over.

    `bounded` hears, on the caller's thread, each least cost that CP-SAT proves.
    """

    def __init__(
        self,
        model: cp_model.CpModel,
        variables: Sequence[int],
        seed: int | None,
        tuning: Tuning,
        *,
        threads: int = 1,
        exhaustive: bool = False,
        wanted: Callable[[Row], bool] = lambda row: True,
        bounded: Callable[[int], None] = lambda cost: None,
    ) -> None:
        super().__init__()
        self.model, self.ids, self.wanted = model, variables, wanted
        self.solver = cp_model.CpSolver()
        parameters = self.solver.parameters
        parameters.num_workers = 1 if exhaustive else threads  # or enumerating loses solutions
        parameters.catch_sigint_signal = False  # or it swallows Ctrl-C, now and afterwards
        parameters.enumerate_all_solutions = exhaustive
        # In 9.15 this step of presolve adds coefficients in 32 bits, and so loses solutions and
        # proves false optima: https://github.com/google/or-tools/issues/5293
        parameters.presolve_inclusion_work_limit = 0
        if exhaustive:  # after probing, presolve can drop a constraint, and no listing is checked
            parameters.cp_model_probing_level = 0
        if seed is not None:
            parameters.random_seed = seed % 2**31
            parameters.permute_variable_randomly = True
        parameters.merge_text_format(" ".join(tuning.parameters.values()))
        self.pauses = exhaustive or model.has_objective()
        # Rows and bounds, in the order of their finding, then a status or an exception.
        self.reports: SimpleQueue[Any] = SimpleQueue()
        self.solver.best_bound_callback = self.reports.put
        self.bounded, self.log, self.lines = bounded, tuning.log, SimpleQueue[str]()
        if self.log is not None:
            parameters.log_search_progress, parameters.log_to_stdout = True, False
            self.solver.log_callback = self.lines.put
        self.resume = threading.Semaphore(0)
        self.stopped = False
        self.nodes = self.failures = self.restarts = 0
        self.thread = threading.Thread(target=self._solve, name="cp-sat", daemon=True)

    def on_solution_callback(self) -> None:
        if self.stopped:
            return
        self.nodes, self.failures = self.num_branches, self.num_conflicts
        row = tuple(map(self.SolutionIntegerValue, self.ids))
        if self.wanted(row):
            self.reports.put(row)
            if self.pauses:
                self.resume.acquire()

    def _solve(self) -> None:
        try:
            status = self.solver.solve(self.model, self)
            self.nodes, self.failures = self.solver.num_branches, self.solver.num_conflicts
            self.restarts = self.solver.response_proto.num_restarts
            self.reports.put(status)
        except Exception as error:
            self.reports.put(error)
        finally:
            _running.discard(self)

    def rows(self, budget: Budget) -> Generator[Row, None, None]:
        """The solutions as they are asked for. To end is to have finished the search."""
        stats = budget.stats
        before = replace(stats)

        def catch_up() -> None:
            stats.nodes = before.nodes + self.nodes
            stats.failures = before.failures + self.failures
            stats.conflicts = before.conflicts + self.failures
            stats.restarts = before.restarts + self.restarts
            while self.log is not None and not self.lines.empty():
                for line in self.lines.get().split("\n"):
                    self.log(line)

        budget.check()
        _running.add(self)
        self.thread.start()
        try:
            while True:
                try:
                    report = self.reports.get(timeout=0.02)
                except Empty:
                    report = None
                catch_up()
                if isinstance(report, tuple):
                    yield report
                    self.resume.release()
                elif isinstance(report, float):
                    self.bounded(math.ceil(report - ROUNDING))
                elif report is not None:
                    break
                budget.check()
        finally:
            self.stop(PATIENCE)
            catch_up()
        if isinstance(report, Exception):
            raise report
        if report == cp_model.MODEL_INVALID:
            raise Unsupported(f"CP-SAT refused the model: {self.solver.solution_info()}")
        if report not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise LimitReached("CP-SAT gave up at a limit of its own", stats.solutions)
        if report == cp_model.OPTIMAL and self.model.has_objective():
            # It also says OPTIMAL on coming within a gap limit.
            least = math.ceil(self.solver.best_objective_bound - ROUNDING)
            if least < round(self.solver.objective_value):
                self.bounded(least)
                raise LimitReached("CP-SAT stopped within its gap limit", stats.solutions)

    def stop(self, patience: float) -> None:
        self.stopped = True
        deadline = time.perf_counter() + patience
        while self in _running and time.perf_counter() < deadline:
            self.solver.stop_search()  # repeated, as a search not yet begun does not hear it
            self.resume.release()
            if self.thread is threading.current_thread() or not self.thread.is_alive():
                return  # the garbage collector can close a generator from any thread
            self.thread.join(0.01)


@atexit.register
def _stop_all() -> None:
    """An iterator left open must not have its thread inside CP-SAT while Python shuts down."""
    for search in list(_running):
        search.stop(float("inf"))
