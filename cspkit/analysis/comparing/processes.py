"""Making a comparison's runs in processes of their own, except those that a journal has."""

import builtins
import io
import os
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from cspkit.analysis.comparing import function_runs, minizinc_runs, runs
from cspkit.analysis.comparing.instances import Instance
from cspkit.analysis.comparing.journal import Contents, Entry, Journal, file_digest
from cspkit.analysis.comparing.runs import History, Moment, Row, cpu_seconds
from cspkit.analysis.comparing.solvers import searching, warm_up
from cspkit.budget import Budget, Stats
from cspkit.errors import CspError, LimitReached, ModelError
from cspkit.files import FilePath
from cspkit.formats.statement import Statement
from cspkit.loading import READERS, locate
from cspkit.model.model import freeze
from cspkit.model.solution import Solution
from cspkit.model.source import is_library
from cspkit.solving.parallel.isolation import Call, Outcome, isolated, report

# A run is told its time limit. If it goes on for this much longer, it is killed.
GRACE_SECONDS = 2.0
GRACE_SHARE = 0.1

ENDINGS = {"time": "killed", "memory": "memory", "raised": "crashed", "died": "crashed"}


@dataclass(frozen=True)
class Job:
    """One solver on one instance. The settings hold the seed and the time limit."""

    instance: Instance
    label: str
    settings: Mapping[str, Any]
    question: str
    command: minizinc_runs.Command | None
    folder: str  # where the names of files start from

    # The methods run in the job's own process.

    def prepare(self) -> None:
        """What its time leaves out."""
        with suppress(OSError):  # another machine needs the folder only for its files
            os.chdir(self.folder)
        if function_runs.is_given(self.settings):
            with _reporting_files():
                function_runs.prepare(self.instance, self.question, self.settings)
        else:
            warm_up(self.settings)
        report({})  # it has begun
        with suppress(CspError):  # which reading it will meet again
            if self.instance.kind:
                import_module(READERS[self.instance.kind])
            for path in self.instance.files():
                _report_file(path)

    def __call__(self) -> tuple[Row, bool]:
        given = self.instance, self.label, self.question, self.settings
        try:
            if function_runs.is_given(self.settings):
                with _reporting_files():
                    return function_runs.run(*given), False
            if self.command is None:
                return self._solve()
            return minizinc_runs.run(self.command, *given, report)
        except CspError as error:
            return Row(self.label, "error", note=str(error)), False

    def _solve(self) -> tuple[Row, bool]:
        instance, started, cpu = self.instance, 0.0, 0.0

        def read(parameters: Mapping[str, Any]) -> Statement:
            nonlocal started, cpu
            started, cpu = time.perf_counter(), cpu_seconds()  # a refused seed costs no time
            return instance.read(parameters, self.question, self.settings.get("free"))

        limit = self.settings["time_limit"]
        try:
            noting = warnings.catch_warnings(record=True)
            with _reporting_files(), Budget(limit).in_force(), noting as warned:
                statement, seeded = instance.seeded(read, self.settings.get("seed"))
        except LimitReached:
            note = "the time limit was reached in reading it"
            return Row(self.label, "unknown", note=note, read_seconds=limit), False
        report(seeded)
        problem, reading = freeze(statement.model), time.perf_counter() - started
        keywords = searching(self.settings) | {"time_limit": max(limit - reading, 0)}
        attempt = runs.run(problem, self.label, self.question, keywords, History(started, report))
        row = replace(attempt.row, read_seconds=reading, cpu_seconds=cpu_seconds() - cpu)
        remarks = [row.note, *(str(each.message) for each in warned[:3])]
        row = replace(row, note="; ".join(filter(None, remarks)))
        if row.objective is not None and statement.doubt:
            if doubt := statement.doubt(Solution(problem, attempt.found[0])):
                row = replace(row, status="sat", complete=False, note=doubt)
                row = row.with_history([each._replace(bound=None) for each in row.history])
        return row, seeded


def _report_file(path: Any) -> None:
    """By a name that still holds if the working folder is moved."""
    whole = Path(os.fsdecode(path)).absolute()
    name = whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole
    report({name.as_posix(): file_digest(whole)})


@contextmanager
def _reporting_files() -> Iterator[None]:
    """Those of the user's that a model's code opens or imports. An audit hook would see them too,
    but could not be removed, and would slow the run.
    """
    seen, scratch = set[str](), os.environ["TMPDIR"]
    loader: Any = SourceFileLoader
    plain_open, plain_import = io.open, loader.get_code

    def note(path: Any) -> None:
        if isinstance(path, str | os.PathLike) and (name := os.path.abspath(path)) not in seen:
            seen.add(name)
            if os.path.isfile(name) and not (is_library(name) or name.startswith(scratch)):
                _report_file(name)

    def opening(file: Any, mode: str = "r", *rest: Any, **keywords: Any) -> Any:
        if "r" in mode:
            note(file)
        return plain_open(file, mode, *rest, **keywords)

    def importing(self: Any, name: str) -> Any:
        note(self.path)
        return plain_import(self, name)

    builtins.open, io.open, loader.get_code = opening, opening, importing
    try:
        yield
    finally:
        builtins.open, io.open, loader.get_code = plain_open, plain_open, plain_import


def make(
    jobs: Sequence[Job],
    journal: FilePath | None,
    memory_limit: float | None,
    workers: int,
    executor: Any,
    progress: Callable[[int], None],
) -> list[Entry]:
    """An entry for each job. `progress` is told how many have ended."""
    book, keys, entries = None, [], dict[int, Entry]()
    if journal is not None:
        book, read = Journal(journal), Contents().read
        try:
            keys = [read(_identity(job, memory_limit)) for job in jobs]
        except TypeError as error:  # which is how pickle refuses
            raise ModelError(f"keep open files and locks out of an instance ({error})") from None
        found = (book.find(key, job.label) for key, job in zip(keys, jobs, strict=True))
        entries = {number: entry for number, entry in enumerate(found) if entry}
    waiting = [number for number in range(len(jobs)) if number not in entries]
    calls = (_call(jobs[number], memory_limit) for number in waiting)
    with closing(isolated(calls, workers, executor, lambda: progress(len(entries)))) as outcomes:
        for place, outcome in outcomes:
            job = jobs[number := waiting[place]]
            entries[number] = entry = _entry(job, outcome)
            if book is not None and entry.row.status != "error":  # whose cause may be mended
                book.add(keys[number], job.instance.label, job.settings.get("seed"), entry)
    return [entries[number] for number in range(len(jobs))]


def _identity(job: Job, memory_limit: float | None) -> list[Any]:
    """All that decides a run, but for what is in its files. Labels may change."""
    instance, command = job.instance, job.command
    source = Path(locate(instance.source)[0]) if instance.kind else instance.source
    given = [source, instance.arguments, dict(instance.parameters)]
    memory = memory_limit and float(memory_limit)
    return [*given, dict(job.settings), job.question, command and command.name, memory]


def _call(job: Job, memory_limit: float | None) -> Call:
    limit = job.settings["time_limit"] * (1 + GRACE_SHARE) + GRACE_SECONDS
    return Call(job, limit, memory_limit, job.prepare)


def _entry(job: Job, outcome: Outcome) -> Entry:
    reports = outcome.reports
    files = {name: x for each in reports if isinstance(each, dict) for name, x in each.items()}
    if outcome.ending == "returned":
        row, seeded = outcome.value
        return Entry(row, seeded, files)
    status, cause = ENDINGS[outcome.ending], outcome.cause
    if not any(each == {} for each in reports):
        status, cause = "error", f"it could not start: {cause}"
    row = Row(job.label, status, note=cause, stats=Stats(seconds=outcome.seconds))
    moments = [each for each in reports if isinstance(each, Moment)]
    return Entry(row.with_history(moments), any(each is True for each in reports), files)
