"""`cspkit puzzle hint`: what can be worked out next in a pencil puzzle, and why."""

import json
import sys
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from cspkit.cli import options
from cspkit.cli.output import Exit, check_output, destination, ending_of, progress, say
from cspkit.cli.puzzle_argument import puzzle_named
from cspkit.drawing.saving import ENDINGS, rendered
from cspkit.errors import LimitReached
from cspkit.files import read_text, source_name, write_file
from cspkit.puzzles.pencil.addresses import is_address
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.text_format import LONGEST

if TYPE_CHECKING:
    from cspkit.puzzles.pencil.hint import Hint
    from cspkit.solving.deducing.walkthrough import Walkthrough


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="PUZZLE [BOARD]")
@click.option("--all", "to_the_end", is_flag=True, help="Give every step, and the grade.")
@options.time_limit
@options.as_json
@options.output
def hint(
    words: Sequence[str],
    to_the_end: bool,
    time_limit: float | None,
    as_json: bool,
    output: str | None,
) -> Exit:
    """Say what can be worked out next, and from which rules.

    BOARD is a half-done attempt, as `check` takes it, with ? in each cell that is undecided. If it
    is already wrong, the hint says where, and the exit status is 1.
    With -o NAME.svg or .png, the last step is saved as a picture; a .pdf has a page for each.
    """
    ending, as_json = ending_of(output, as_json, ENDINGS)
    check_output(output, *words)
    length = 1 if is_address(words[0]) else 2
    if len(words) > length + 1:
        raise click.UsageError("give a genre and a file, or an address, and then at most one board")
    puzzle, board = puzzle_named(words[:length]), words[length:]
    attempt = (read_text(board[0], LONGEST), source_name(board[0])) if board else ()
    walk, complete = puzzle.hints(*attempt, time_limit=time_limit), False
    with suppress(LimitReached), progress("reasoning") as report:
        for step in walk:
            if not to_the_end and (any(step.decided) or any(step.wrong)):
                break
            report(walk.ending)
        complete = True
    if ending in ENDINGS and walk.steps:
        pages = walk.steps if ending == ".pdf" else walk.steps[-1:]
        write_file(str(output), rendered(ending, *(step.picture() for step in pages)))
    with destination(None if ending in ENDINGS else output) as stream:
        if as_json:
            record = {"genre": puzzle.genre.name, "complete": complete, **_record(walk)}
            stream.write(f"{json.dumps(record, ensure_ascii=False)}\n")
        else:
            for number, step in enumerate(walk.steps, 1):
                mark = f"{number:3}. " * (len(walk.steps) > 1)
                lines = textwrap.wrap(
                    str(step), 100, initial_indent=mark, subsequent_indent=" " * len(mark)
                )
                stream.writelines(f"{line}\n" for line in lines)
            if walk.steps and walk.status != "none" and ending not in ENDINGS:
                _draw(walk.steps[-1], stream, output in (None, "-") and sys.stdout.isatty())
    if not as_json and (walk.status != "unknown" or not complete):
        say(walk.ending if complete else f"cut short: {walk.ending}")
    if not as_json and attempt and UNKNOWN not in attempt[0] and _blames_blanks(walk.steps[:1]):
        say(f"a - says that a cell stays empty; write {UNKNOWN} where you have not decided")
    if ending in ENDINGS and not walk.steps:
        say(f"{output} was not written, as there is no step to show")
    if not complete:
        return Exit.CUT_SHORT
    faulty = walk.status == "none" or any(any(step.wrong) for step in walk.steps)
    return Exit.NO_SOLUTION if faulty else Exit.SOLVED


def _blames_blanks(steps: Sequence["Hint"]) -> bool:
    layers = (each for step in steps for each in zip(step.sheet.kinds, step.wrong, strict=True))
    return any(kind.unmarked in wrong.values() for kind, wrong in layers)


def _draw(step: "Hint", stream: Any, in_colour: bool) -> None:
    if in_colour:
        from rich.console import Console

        Console().print("", step.board(lit=True), sep="\n", soft_wrap=True)
    else:
        stream.write(f"\n{step.board()}\n")


def _record(walk: "Walkthrough[Hint]") -> dict[str, Any]:
    def listed(layers: Sequence[Mapping[Any, Any]]) -> list[list[Any]]:
        return [list(each.items()) for each in layers]

    steps = [
        {
            "text": str(each),
            "rules": list(dict.fromkeys(x.name for x in each.step.constraints if x.label)),
            "difficulty": each.difficulty,
            "lit": each.lit,
            **{name: listed(getattr(each, name)) for name in ("decided", "left", "wrong")},
        }
        for each in walk.steps
    ]
    grade = walk.grade if walk.status == "unique" else None
    known = steps or walk.status != "unknown"
    return {
        "status": "unsat" if walk.status == "none" else "sat" if known else "unknown",
        "unique": None if walk.status == "unknown" else walk.status == "unique",
        "steps": steps,
        "grade": grade and {"level": grade.level, "score": grade.score, "hardest": grade.hardest},
    }
