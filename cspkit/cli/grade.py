"""`cspkit grade`."""

import click

from cspkit.cli import options
from cspkit.cli.output import Exit, progress, say
from cspkit.errors import InputError
from cspkit.files import ending_among, read_text, write_file
from cspkit.formats.python import running
from cspkit.model.display import counted, listing
from cspkit.solving.options import MOST_PROCESSES
from cspkit.teach.exercises import catalogue
from cspkit.teach.exercises.catalogue import EXERCISES, Exercise, exercise_named
from cspkit.teach.grading import marking
from cspkit.teach.grading.gradebook import check_outputs


def _own_exercises(file: str) -> dict[str, Exercise]:
    with running(read_text(file), file) as module:
        listed = getattr(module, "EXERCISES", None)
    if not (isinstance(listed, list | tuple) and all(isinstance(x, Exercise) for x in listed)):
        raise InputError("must define EXERCISES, a list of teach.Exercise", file)
    return {each.name: each for each in listed}


def _marks(given: tuple[str, ...], own: dict[str, Exercise]) -> dict[str | Exercise, float]:
    marks: dict[str | Exercise, float] = {}
    for each in given:
        name, equals, worth = map(str.strip, each.partition("="))
        if (exercise := own.get(name) or exercise_named(name)) in marks:
            raise click.UsageError(f"the exercise {name} is given twice")
        try:
            marks[exercise] = float(worth) if equals else 1
        except ValueError:
            raise click.UsageError(f"write the marks as in {name}=2.5, not {each!r}") from None
    return marks


_LISTED = "\n".join(f"  {each.name:15}{each.form}" for each in EXERCISES.values())


@click.command(epilog=f"\b\nExercises:\n{_LISTED}")
@click.argument("folder", required=False)
@click.option(
    "-e",
    "--exercise",
    "exercises",
    multiple=True,
    required=True,
    metavar="NAME[=MARKS]",
    help="An exercise to mark, worth 1 unless given. Give it once for each.",
)
@click.option("--starter", metavar="FILE", help="Mark nothing, but write a .py file to hand out.")
@click.option("--own", metavar="FILE", help="A Python file with EXERCISES of your own.")
@click.option(
    "-o", "--output", default="grades.csv", show_default=True, metavar="FILE", help="The gradebook."
)
@click.option(
    "--feedback",
    default="feedback",
    show_default=True,
    metavar="FOLDER",
    help="Where to write a text file for each student.",
)
@click.option(
    "--time-limit",
    type=options.Seconds(min=0, min_open=True),
    default=marking.TIME_LIMIT,
    show_default=True,
    metavar="SECONDS",
    help="For one exercise of one student.",
)
@click.option(
    "--memory-limit",
    type=options.Whole(min=marking.LEAST_MEMORY),
    default=marking.MEMORY_LIMIT,
    show_default=True,
    metavar="MB",
    help="For one exercise of one student.",
)
@click.option(
    "--workers",
    type=options.Whole(1, MOST_PROCESSES),
    default=1,
    metavar="N",
    help="Mark N answers at once.",
)
def grade(
    folder: str | None,
    exercises: tuple[str, ...],
    starter: str | None,
    own: str | None,
    output: str,
    feedback: str,
    time_limit: float,
    memory_limit: int,
    workers: int,
) -> Exit:
    """Mark a class's exercises, and write a gradebook and feedback.

    FOLDER holds a .py, .ipynb or .zip file, or a folder, for each student.

    Each answer runs in a process of its own, so a loop or a crash costs only that answer. This is
    no sandbox against malice: a submission can read, change or send whatever you can, and can fake
    its mark. If that matters, grade in a container or a virtual machine.
    """
    marks = _marks(exercises, _own_exercises(own) if own else {})
    if starter is not None and folder is None:
        ending_among(starter, [".py"])
        write_file(starter, catalogue.starter(marks))
        return Exit.SOLVED
    if starter is not None or folder is None:
        raise click.UsageError("give either a FOLDER to mark, or --starter FILE")
    check_outputs(output, feedback)
    with progress("reading") as show:
        book = marking.grade(
            folder,
            marks,
            time_limit=time_limit,
            memory_limit=memory_limit,
            workers=workers,
            ignore=list(filter(None, [output, feedback, own])),
            progress=show,
        )
    book.save(output, feedback)
    print(book)
    if book.strays:
        say(f"not taken for submissions: {listing(book.strays, most=20)}")
    if noted := sum(bool(each.notes) for each in book.reports):
        say(f"see the notes column for {counted(noted, 'student')}")
    say(f"wrote {output}, and the feedback in {feedback}")
    return Exit.SOLVED
