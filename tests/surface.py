"""What the user docs show, as lines of text. `python -m tests.surface` rewrites `surface.txt`.

A line that a released version had goes only with an upgrade step in the changelog, though a
function may gain optional arguments and a command may gain flags. Nothing else is promised.
"""

import dataclasses
import inspect
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import click

from cspkit.cli.main import commands

ROOT = Path(__file__).parent.parent
RECORD = Path(__file__).with_suffix(".txt")
HEADING = """\
# What the user docs show, and so what programs can rely on. Anything else may change or go.
# Written by `python -m tests.surface`.
"""
FOR_DEVELOPERS = ("architecture.md", "benchmarks.md")
MODULES = [
    "cspkit",
    "cspkit.drawing",
    "cspkit.formats.dlx",
    "cspkit.puzzles.colouring",
    "cspkit.puzzles.crossword",
    "cspkit.puzzles.nonogram",
    "cspkit.puzzles.pencil",
    "cspkit.puzzles.queens",
    "cspkit.puzzles.sudoku",
    "cspkit.puzzles.tiling",
    "cspkit.python_constraint",
    "cspkit.teach",
]
FOR_BACKENDS = {
    "apply",
    "domain",
    "id",
    "kind",
    "owner",
}
NAMESAKES = {  # members that the manual does not show, though it uses these words for other things
    "Board": {"add", "box", "height", "left", "paper", "path", "place", "shapes"}
    | {"text", "title", "top", "unit", "width"},
    "Marks": {"lit"},
    "Outcome": {"marked"},
    "Setter": {"clued", "clues", "patience", "rules", "stall", "values"},
    "Variable": {"plain"},
    "WordList": {"index", "lengths", "numbers", "scores", "word"},
}


@cache
def manual():
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    return "\n".join(each.read_text("utf-8") for each in pages if each.name not in FOR_DEVELOPERS)


def words_in_the_manual(pages=None):
    """Those in code: between backticks, or in a block."""
    text = "\n".join(page.read_text("utf-8") for page in pages) if pages else manual()
    return set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", text, re.DOTALL))))


def arguments(function):
    """Their names and kinds; `=` marks those that may be left out."""
    if not hasattr(function, "__code__"):  # which a compiled function of ours has too
        return ""
    shown = [
        each.replace(
            annotation=each.empty, default=... if each.default is not each.empty else each.empty
        )
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(shown)).replace("Ellipsis", "")


def own_names(kind):
    """Not those that it inherits from a public class, as they are listed there."""
    public = {
        id(getattr(each, name)) for each in map(import_module, MODULES) for name in each.__all__
    }
    private = [base for base in kind.__bases__ if id(base) not in public]
    ours = [base for base in private if base.__module__.startswith("cspkit")]
    return set(vars(kind)).union(*map(own_names, ours))


def members(kind, documented):
    fields = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    names = {name for name in (*own_names(kind), *fields) if name[0] != "_"}
    if documented is not None:
        names &= documented - FOR_BACKENDS - NAMESAKES.get(kind.__name__, set())
    return sorted(names)


def python_lines(documented):
    """With None for the documented words, every member and constructor is listed."""
    for module in map(import_module, MODULES):
        for name in sorted(module.__all__):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path + ("" if inspect.isclass(value) else arguments(value))
            if inspect.isclass(value):
                if "__init__" in own_names(value) and (
                    documented is None or is_made_by_users(name)
                ):
                    yield path + arguments(value.__init__)
                for member in members(value, documented):
                    yield f"{path}.{member}{arguments(getattr(value, member, None))}"


def is_made_by_users(name):
    return bool(re.search(rf"(?<!\n)\b{name}\(", manual()))


def command_lines(command=commands, path="cspkit"):
    flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
    yield " ".join(["$", path, *sorted(flag for flag in flags if flag.startswith("-"))])
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in sorted(command.list_commands(context)):
            yield from command_lines(command.get_command(context, name), f"{path} {name}")


def surface(documented=None):
    return [*python_lines(documented), *command_lines()]


if __name__ == "__main__":
    RECORD.write_text(HEADING + "\n".join(surface(words_in_the_manual())) + "\n", encoding="utf-8")
