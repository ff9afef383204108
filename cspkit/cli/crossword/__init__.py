"""`cspkit crossword`."""

import click

from cspkit.cli.crossword import convert, edit, filling, own_words, words


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


_MAKING = [own_words.layout, own_words.wordsearch, filling.fill, filling.arrow, edit.edit]


@click.group(cls=InOrder, commands=[*_MAKING, convert.convert, words.match, words.words])
def crossword() -> None:
    """Make, fill, edit, print and convert crosswords and word searches."""
