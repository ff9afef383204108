"""What marking comes to: a row of marks and a page of feedback for each student."""

import os
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cspkit.drawing.text import printable
from cspkit.errors import InputError
from cspkit.files import FilePath, csv_text, ending_among, write_file
from cspkit.model.display import counted, listing
from cspkit.teach.exercises.catalogue import Exercise
from cspkit.teach.grading.submissions import Submission


@dataclass(frozen=True)
class Attempt:
    """One file's try at one exercise."""

    passed: bool
    feedback: str
    note: str = ""  # for the teacher, who may want to look at it


class Report:
    """One student's result. An exercise earns all of its marks or none."""

    def __init__(self, submission: Submission, scheme: Mapping[Exercise, float]) -> None:
        self.student, self.id, self._scheme = submission.student, submission.id, scheme
        self.files = [each.name for each in submission.programs]
        only = f", only {listing(submission.others, most=3)}" if submission.others else ""
        self._unread = submission.unread or [f"no .py or .ipynb file{only}"] * (not self.files)
        self._attempts: dict[Exercise, list[Attempt]] = {each: [] for each in scheme}

    def add(self, exercise: Exercise, attempt: Attempt) -> None:
        """A pass counts, whatever other files hold."""
        if attempt.passed:
            self._attempts[exercise] = [attempt]
        elif not self.passed(exercise):
            self._attempts[exercise].append(attempt)

    def passed(self, exercise: Exercise) -> bool:
        return any(each.passed for each in self._attempts[exercise])

    @property
    def marks(self) -> dict[str, float]:
        return {x.name: worth * self.passed(x) for x, worth in self._scheme.items()}

    @property
    def total(self) -> float:
        return sum(self.marks.values())

    @property
    def notes(self) -> list[str]:
        """What cost marks, or may have, other than a wrong answer."""
        tried = ((x.name, each.note) for x, own in self._attempts.items() for each in own)
        return [*self._unread, *dict.fromkeys(f"{name}: {note}" for name, note in tried if note)]

    @property
    def feedback(self) -> str:
        parts = [f"{self.student}: {self.total:g} of {sum(self._scheme.values()):g}", *self._unread]
        for exercise, worth in self._scheme.items():
            said = "\n\n".join(each.feedback for each in self._attempts[exercise])
            heading = f"{exercise.name}: {self.marks[exercise.name]:g} of {worth:g}"
            parts.append(f"{heading}\n{textwrap.indent(said, '    ')}")
        return printable("\n\n".join(parts)) + "\n"

    def __repr__(self) -> str:
        return f"<{self.student}: {self.marks}>"


@dataclass(frozen=True, repr=False)
class Gradebook:
    reports: list[Report]
    scheme: Mapping[Exercise, float]
    strays: list[str]  # the files that were taken for nobody's

    def save(self, path: FilePath = "grades.csv", feedback: FilePath = "feedback") -> None:
        """Write the CSV file, and in the `feedback` folder a text file for each student."""
        check_outputs(path, feedback)
        Path(feedback).mkdir(exist_ok=True)
        names = _file_names(self.reports)
        for name, report in zip(names, self.reports, strict=True):
            write_file(Path(feedback, name), report.feedback)
        rows = [["student", "id", *(x.name for x in self.scheme), "total", "notes", "feedback"]]
        for name, each in zip(names, self.reports, strict=True):
            marks = (f"{mark:g}" for mark in [*each.marks.values(), each.total])
            rows.append([each.student, each.id, *marks, printable("; ".join(each.notes)), name])
        write_file(path, "\ufeff" + csv_text(rows))  # without the mark, Excel garbles accents

    def __repr__(self) -> str:
        mean = sum(each.total for each in self.reports) / len(self.reports)
        whole, width = sum(self.scheme.values()), max(len(x.name) for x in self.scheme)
        lines = [f"{counted(len(self.reports), 'student')}, with a mean of {mean:.1f} of {whole:g}"]
        for exercise in self.scheme:
            passes = sum(each.passed(exercise) for each in self.reports)
            lines.append(f"  {exercise.name:{width}}  {passes:,} passed")
        if len(self.reports) == 1 and len((alone := self.reports[0]).files) > 1:
            lines.append(
                f"All of {alone.student} was taken for one student's work. If it holds the class, "
                "give that folder, unzipped."
            )
        return "\n".join(lines)


def check_outputs(path: FilePath, feedback: FilePath) -> None:
    """Refuse what could not be written, which is best done before the marking."""
    ending_among(path, [".csv"])
    if Path(path).is_dir() or not _is_open_folder(Path(path).parent):
        raise InputError("cannot be written; name a file in a folder that exists", path)
    if not _is_open_folder(Path(feedback) if Path(feedback).exists() else Path(feedback).parent):
        raise InputError("cannot hold the feedback; name a folder that can be written", feedback)


def _is_open_folder(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.W_OK)


def _file_names(reports: list[Report]) -> list[str]:
    """One for each student, which Windows allows too, and different even without case."""
    names: dict[str, str] = {}
    for report in reports:
        stem = f"{report.student:.50} {report.id:.20}".strip(". ")
        stem = re.sub(r'^[=+@-]|[<>:;"/\\|?*]', "_", stem)
        name, number = f"{stem or 'student'}.txt", 1
        while name.casefold() in names:
            name = f"{stem} ({(number := number + 1)}).txt"
        names[name.casefold()] = name
    return list(names.values())
