"""`cspkit exam`."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from cspkit.cli import options
from cspkit.cli.output import Exit, progress, reading, say
from cspkit.drawing.saving import PAPERS
from cspkit.files import ending_among
from cspkit.formats.python import blaming
from cspkit.loading import read_statement
from cspkit.teach.exams.exam import ENDINGS, KINDS, MOST_VERSIONS, TITLE
from cspkit.teach.exams.exam import exam as set_exam
from cspkit.teach.exams.search_tree import ORDERS, SELECTS


def _choice(
    name: str, choices: Iterable[str], about: str, **rest: Any
) -> Callable[[options.Command], options.Command]:
    kind = click.Choice(list(choices), case_sensitive=False)
    return click.option(name, type=kind, help=about, show_default=True, **rest)


@click.command()
@options.model_file
@_choice(
    "--ask",
    KINDS,
    "Run AC-3, or draw the tree under that inference. Give it once for each question.",
    multiple=True,
    default=["ac3", "fc"],
)
@_choice("--select", SELECTS, "In a tree, which variable next.", default="mrv")
@_choice("--order", ORDERS, "In a tree, which value first.", default="domain")
@click.option("--all", "all_solutions", is_flag=True, help="Ask for a tree's every solution.")
@click.option("--seed", type=int, metavar="N", help="Chooses the starting domains; 1 unless given.")
@click.option("--as-is", is_flag=True, help="Keep the model's own domains, with no seed.")
@click.option(
    "--versions",
    type=options.Whole(1, MOST_VERSIONS),
    default=1,
    metavar="N",
    help="Make N different papers, from this seed and those that follow.",
)
@click.option("--title", default=TITLE, help="The words at the top of each page.")
@_choice("--paper", PAPERS, "The size of the pages.", default="a4")
@click.option("-o", "--output", metavar="FILE", help="The question sheet: .pdf, .tex or .txt.")
def exam(
    file: str,
    parameters: dict[str, Any],
    kind: str | None,
    seed: int | None,
    as_is: bool,
    paper: str,
    output: str | None,
    **keywords: Any,
) -> Exit:
    """Set exam questions on a small model, with worked answers.

    With -o exam.pdf, the answers go to exam-answers.pdf. With no -o, both are printed.
    """
    if as_is and seed is not None:
        raise click.UsageError("give --seed or --as-is, not both")
    if output not in (None, "-"):
        ending_among(output, ENDINGS)  # before the work, not after it
    with reading(file):
        statement = read_statement(file, parameters, kind)
    with blaming(statement.source), progress("setting the questions"):
        made = set_exam(statement.model, seed=1 if seed is None and not as_is else seed, **keywords)
    if output is None or output == "-":
        print(made.text(), made.text(answers=True), sep="\n", end="")
    else:
        say(f"wrote {output} and {made.save(output, paper)}")
    return Exit.SOLVED
