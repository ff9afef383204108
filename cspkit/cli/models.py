"""`cspkit models`."""

import ast

import click

from cspkit.files import read_text
from cspkit.loading import gallery


@click.command()
@click.argument(
    "name",
    required=False,
    type=click.Choice(list(gallery()), case_sensitive=False),
    metavar="[NAME]",
)
def models(name: str | None) -> None:
    """List the gallery, or print one of its models.

    `cspkit solve NAME` runs one, and `cspkit models NAME > mine.py` starts a model of your own.
    """
    paths = gallery()
    if name is not None:
        print(read_text(paths[name]), end="")
        return
    width = max(map(len, paths))
    for each, path in paths.items():
        summary = (ast.get_docstring(ast.parse(read_text(path))) or "").partition("\n")[0]
        print(f"{each:{width}}  {summary}")
