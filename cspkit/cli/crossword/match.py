"""`cspkit crossword match`."""

import time
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.crossword.printing import spare
from cspkit.cli.crossword.sources import chosen_words, word_options
from cspkit.cli.output import Exit, destination, ending_of, json_line, say, status_of
from cspkit.drawing.text import printable
from cspkit.model.display import counted


@click.command()
@click.argument("pattern")
@word_options
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Show only the best N.")
@options.as_json
@options.output
def match(
    pattern: str, limit: int | None, as_json: bool, output: str | None, **choice: Any
) -> Exit:
    """List the words that fit a pattern, best first, with their scores and clues.

    In PATTERN, ? or . or _ is any one letter, and * is any run of letters: 'c?t', 'anti*ism'.
    """
    spare(output, choice["lists"])
    _, as_json = ending_of(output, as_json, [".tsv"])
    started = time.perf_counter()
    found = chosen_words(**choice).match(pattern, fold_accents=choice["fold_accents"])
    stats = Stats(solutions=len(found), seconds=time.perf_counter() - started)
    with destination(output) as stream:
        if as_json:
            words = [{"word": w.text, "score": w.score, "clue": w.clue} for w in found[:limit]]
            status = status_of(len(found), True)
            print(json_line(status, True, stats, count=len(found), words=words), file=stream)
        else:
            for word in found[:limit]:
                print(printable(f"{word.text}\t{word.score}\t{word.clue}".rstrip()), file=stream)
            stream.flush()
            say(counted(len(found), "word"))
    return Exit.SOLVED if found else Exit.NO_SOLUTION
