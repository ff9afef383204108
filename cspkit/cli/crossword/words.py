"""`cspkit crossword match`, and `words`, which keeps a word bank."""

import time
from pathlib import Path
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.crossword.printing import spare
from cspkit.cli.crossword.word_sources import chosen_words, fold_accents, read_source, word_options
from cspkit.cli.output import (
    Exit,
    destination,
    ending_of,
    json_line,
    progress,
    reading,
    say,
    status_of,
)
from cspkit.drawing.text import printable
from cspkit.files import TEXT_ENDINGS, ending_among
from cspkit.model.display import counted
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.bank import WordBank, is_bank
from cspkit.puzzles.crossword.words.english import default_words
from cspkit.puzzles.crossword.words.text_files.reader import write_words

bank_file = click.argument("bank", callback=lambda context, argument, path: WordBank(path))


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


@click.group()
def words() -> None:
    """Keep words, scores and clues in a bank, which counts each word's uses.

    Give the bank to fill, arrow or match with --words.
    """


@words.command("import")
@bank_file
@click.argument("sources", nargs=-1)
@click.option("--english", is_flag=True, help="Import the default English list.")
@click.option("--offensive", is_flag=True, help="Keep obscenities and slurs from it and WordNet.")
@fold_accents
def import_(
    bank: WordBank, sources: tuple[str, ...], english: bool, offensive: bool, fold_accents: bool
) -> None:
    """Add to BANK, making it if need be.

    Each of SOURCES is a word list, or WordNet's folder (on Debian, /usr/share/wordnet).
    """
    folders = [source for source in sources if Path(source).is_dir()]
    if not (sources or english) or len(folders) > 1:
        raise click.UsageError("after the bank, name word lists, one WordNet folder, or --english")
    with reading(*sources):
        lists = [default_words(offensive=offensive)] if english else []
        lists += [read_source(path, fold_accents) for path in sources if path not in folders]
    with progress("importing"):
        bank.add(*lists, wordnet=next(iter(folders), None), offensive=offensive)
    say(f"{bank.path} has {_summary(bank)}")


@words.command()
@bank_file
@click.argument("wanted", nargs=-1, metavar="[WORD]...")
@options.as_json
def show(bank: WordBank, wanted: tuple[str, ...], as_json: bool) -> Exit:
    """Show the bank's totals, or some words' scores, uses and clues."""
    status = Exit.SOLVED
    if not wanted:
        print(
            json_line("sat", True, Stats(), **bank.totals()._asdict())
            if as_json
            else _summary(bank)
        )
    for text in wanted:
        word, clues = bank.look_up(text), bank.clues(text)
        if word is None:
            say(f"{text} is not in the bank")
            status = Exit.NO_SOLUTION
            if as_json:
                print(json_line("unsat", True, Stats(), word=normalise(text)))
        elif as_json:
            record = {"word": word.text, "score": word.score, "uses": word.uses, "clues": clues}
            print(json_line("sat", True, Stats(), **record))
        else:
            heading = f"{word.text}: score {word.score}, {counted(word.uses, 'use')}"
            print(printable("\n  ".join([heading, *clues])))
    return status


@words.command()
@bank_file
@options.output
def export(bank: WordBank, output: str | None) -> None:
    """Write each word with its score and best clue, as tab-separated text."""
    if output and is_bank(output):
        raise click.UsageError(f"{output} is a word bank; name a text file to write")
    ending = ending_among(output, [".csv", ".tsv", *TEXT_ENDINGS])
    with reading():
        listed = bank.words()
    with destination(output) as stream:
        write_words(listed, stream, "," if ending == ".csv" else "\t")


@words.command()
@bank_file
@click.argument("unwanted", nargs=-1, required=True, metavar="WORD...")
def remove(bank: WordBank, unwanted: tuple[str, ...]) -> None:
    """Delete words and their clues."""
    say(f"removed {counted(bank.remove(*unwanted), 'word')}")


@words.command()
@bank_file
def reset(bank: WordBank) -> None:
    """Forget which words have been used."""
    bank.reset_uses()


def _summary(bank: WordBank) -> str:
    totals = bank.totals()
    return f"{counted(totals.words, 'word')}: {totals.clued:,} with clues, {totals.used:,} used"
