"""Marking each exercise of each submission, in a process of its own."""

import builtins
import math
import os
import re
import sys
import tempfile
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from cspkit.errors import ModelError
from cspkit.files import FilePath
from cspkit.solving.parallel.isolation import Call, Outcome, isolated
from cspkit.teach.exercises.catalogue import Exercise, exercise_named
from cspkit.teach.exercises.verdicts import LONGEST_FAULT, Verdict
from cspkit.teach.grading.gradebook import Attempt, Gradebook, Report
from cspkit.teach.grading.loading import load
from cspkit.teach.grading.submissions import Program, Submission, submissions_in

TIME_LIMIT, MEMORY_LIMIT = 30, 1_000
LEAST_MEMORY = 100  # megabytes: Python and cspkit take a good part of that
MOST_TRIED = 5  # of a student's files that define one function

# In a verdict, what the teacher may want to see. An untouched starter file is no accident.
ACCIDENT = re.compile(r"^It (does not stop|raises (?!NotImplementedError).*)", re.MULTILINE)


def grade(
    folder: FilePath,
    marks: Mapping[str | Exercise, float],
    *,
    time_limit: float = TIME_LIMIT,
    memory_limit: float = MEMORY_LIMIT,
    workers: int = 1,
    ignore: Collection[FilePath] = (),
    progress: Callable[[str], None] = lambda words: None,
) -> Gradebook:
    """Mark every submission in the folder. `marks` says what each exercise is worth.

    The limits, in seconds and megabytes, are for one exercise of one student. They contain
    accidents, and are no sandbox: a submission can do whatever the user who runs it can.
    """
    scheme = scheme_of(marks)
    if not (0 < time_limit < math.inf and memory_limit >= LEAST_MEMORY and workers >= 1):
        raise ModelError(
            f"give a time limit above 0, a memory limit of at least {LEAST_MEMORY} MB, and at "
            "least one worker"
        )
    submissions, strays = submissions_in(folder, ignore)
    reports, jobs = [], []
    for submission in submissions:
        reports.append(report := Report(submission, scheme))
        for exercise in scheme:
            programs = _defining(exercise, submission)
            if len(programs) > MOST_TRIED:
                note = f"only {MOST_TRIED} of the files that define {exercise.function} were tried"
                report.add(exercise, Attempt(False, f"{note.capitalize()}.", note))
            elif not programs:
                report.add(exercise, _missing(exercise, submission))
            jobs += [(report, exercise, each, submission) for each in programs[:MOST_TRIED]]
    calls = (Call(partial(_attempt, *job[1:]), time_limit, memory_limit) for job in jobs)
    outcomes: dict[int, Outcome] = {}
    with closing(isolated(calls, workers)) as ended:
        for number, outcome in ended:
            outcomes[number] = outcome
            progress(f"marked {len(outcomes):,} of {len(jobs):,} answers")
    for number, (report, exercise, program, _) in enumerate(jobs):
        report.add(exercise, _reckoned(outcomes[number], exercise, program))
    return Gradebook(reports, scheme, strays)


def scheme_of(marks: Mapping[str | Exercise, float]) -> dict[Exercise, float]:
    if not (isinstance(marks, Mapping) and marks):
        raise ModelError("give the marks for each exercise, as in {'revise': 2, 'ac3': 3}")
    scheme = {exercise_named(name): worth for name, worth in marks.items()}
    if len({each.name for each in scheme}) < len(marks):
        raise ModelError("an exercise is named twice")
    for exercise, worth in scheme.items():
        if not (isinstance(worth, int | float) and 0 <= worth < math.inf):
            raise ModelError(f"{exercise.name} must be worth a number from 0 up, not {worth!r}")
    return scheme


def _defining(exercise: Exercise, submission: Submission) -> list[Program]:
    """The files that seem to define its function, without copies."""
    name = exercise.function
    defines = re.compile(rf"\b(def|as)\s+{name}\b|^[ \t]*{name}[ \t]*[=:]", re.MULTILINE)
    return list({x.text: x for x in submission.programs if defines.search(x.text)}.values())


def _missing(exercise: Exercise, submission: Submission) -> Attempt:
    if not submission.programs:
        return Attempt(False, "No .py or .ipynb file could be marked.")
    names = re.findall(r"\bdef\s+(\w+)", "\n".join(each.text for each in submission.programs))
    theirs = {name.lower(): name for name in names}
    text = f"No function is named {exercise.function}. Write it as {exercise.form}."
    if near := get_close_matches(exercise.function.lower(), theirs, 1, cutoff=0.75):
        note = f"no {exercise.function}, but there is {theirs[near[0]]}"
        return Attempt(False, f"{text} If {theirs[near[0]]} is meant, rename it.", note)
    return Attempt(False, text)


def _reckoned(outcome: Outcome, exercise: Exercise, program: Program) -> Attempt:
    if outcome.ending != "returned":
        cause = f"{'raised ' * (outcome.ending == 'raised')}{outcome.cause:.200}"
        note = "" if cause.startswith("raised NotImplementedError") else cause
        return Attempt(False, f"In {program.name}:\nFailed: it {cause}.", note)
    if not isinstance(outcome.value, Attempt):
        raise ModelError(f"the check of {exercise.name} must return a Verdict, not {outcome.value}")
    return outcome.value


def _attempt(exercise: Exercise, program: Program, submission: Submission) -> Attempt | str:
    """This runs in a process of its own, among copies of the student's modules."""
    os.chdir(tempfile.mkdtemp())
    modules = {Path(x.name): x.text for x in submission.programs if x.name.endswith(".py")}
    for path, text in modules.items():
        with suppress(OSError):  # a name that this system refuses, which no `import` could use
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    # Its own folder comes first, as it did for the student, who may have added any other.
    folders = [*Path(program.name).parents, *(path.parent for path in modules)]
    own, *others = (str(folder.resolve()) for folder in dict.fromkeys(folders))
    sys.path = [own, *sys.path, *others]
    builtins.input = _no_input
    function, troubles = load(program, exercise.function, [path.stem for path in modules])
    place = getattr(getattr(function, "__code__", None), "co_filename", None)
    heading = f"In {place if place in program.cells else program.name}:"
    if not callable(function) and troubles:
        verdict = Verdict(False, f"Failed: {exercise.function} could not be defined.")
    elif not callable(function):
        where = "Define it at the top level, and not in a class or a block."
        verdict = Verdict(False, f"Failed: there is no function {exercise.form} to call. {where}")
    elif not isinstance(verdict := exercise.check(function), Verdict):
        return f"{verdict!r:.80}"
    if verdict.passed:
        return Attempt(True, f"{heading}\n{verdict.message}"[: 5 * LONGEST_FAULT])
    notes = [*troubles, *ACCIDENT.findall(verdict.message), ""]
    text = "\n".join([heading, verdict.message, *troubles])
    return Attempt(False, text[: 5 * LONGEST_FAULT], notes[0][:200])


def _no_input(*prompt: Any) -> NoReturn:
    raise EOFError("nobody is there to answer input()")
