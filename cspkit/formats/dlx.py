"""The text format of Knuth's DLX programs.

The first line names the primary items, then, after a lone `|`, the secondary ones; `2:3|item` is
to be covered two or three times. Each later line is an option, where `item:c` is a colour and `|7`
a cost. Blank lines, and lines that start with `|`, are skipped.
"""

import io
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from cspkit.budget import paced
from cspkit.errors import InputError, ModelError
from cspkit.files import FilePath, write_file
from cspkit.formats.lines import located
from cspkit.formats.statement import Statement, check_parameters
from cspkit.model.exact_cover import ExactCover, Option, is_as_made
from cspkit.model.solution import Solution

__all__ = ["dumps", "loads", "save"]

MOST_ENTRIES = 5_000_000  # items in all the options together

PRIMARY = re.compile(r"(?:(?:([0-9]{1,9}):)?([0-9]{1,9})\|)?([^:|]+)")
COST = re.compile(r"\|-?[0-9]{1,18}")


def loads(text: str, source: str | None = None) -> ExactCover:
    """The problem in a text. Its options are named 1, 2, 3 and so on."""
    primary: dict[str, tuple[int, int]] = {}
    secondary: dict[str, None] = {}
    options: dict[int, Option] = {}
    costs: dict[int, int] = {}
    item_line = entries = 0
    for number, line in enumerate(paced(io.StringIO(text, newline=None)), 1):
        words = line.split(maxsplit=MOST_ENTRIES)
        if not words or words[0].startswith("|"):
            continue
        try:
            if (entries := entries + len(words)) > MOST_ENTRIES:
                raise InputError(f"the problem passes the limit of {MOST_ENTRIES:,} entries")
            if not item_line:
                item_line, (primary, secondary) = number, _items(words)
                continue
            name = len(options) + 1
            while COST.fullmatch(words[-1]):
                costs[name] = costs.get(name, 0) + int(words.pop()[1:])
            options[name] = _option(words, primary, secondary, item_line)
        except InputError as error:
            raise located(error, source, number) from None
    if not item_line:
        raise InputError("has no items; its first line should name them, as in `a b c`", source)
    return ExactCover(
        options,
        primary=list(primary),
        secondary=secondary,
        multiplicity=primary,
        costs=[costs.get(name, 0) for name in options] if costs else None,
    )


def _items(words: list[str]) -> tuple[dict[str, tuple[int, int]], dict[str, None]]:
    primary: dict[str, tuple[int, int]] = {}
    secondary: dict[str, None] = {}
    if words.count("|") > 1:
        raise InputError("the line of items has a second `|`; one divides primary from secondary")
    divided = False
    for word in paced(words):
        if word == "|":
            divided = True
            continue
        if (match := PRIMARY.fullmatch(word)) is None:
            raise InputError(
                f"{word!r} is not an item: a name has no `:` or `|`, bounds are written as in "
                "`2:3|name`, and the `|` before the secondary items stands alone"
            )
        low, high, name = match.groups()
        if name in primary or name in secondary:
            raise InputError(
                f"item {name!r} is listed twice; if this is a title, start it with `|`"
            )
        if divided and high:
            raise InputError(f"{word!r} has bounds, so it must be primary; move it before the `|`")
        if low and int(low) > int(high):
            raise InputError(f"{word!r} has its bounds the wrong way round")
        if divided:
            secondary[name] = None
        else:
            primary[name] = (int(low or high or 1), int(high or 1))
    return primary, secondary


def _option(
    words: list[str], primary: Mapping[str, Any], secondary: Mapping[str, Any], item_line: int
) -> Option:
    option: Option = {}
    for word in paced(words):
        name, colon, colour = word.partition(":")
        if "|" in word:
            raise InputError(f"{word!r} is not an item; a cost ends the line, as in `a b |7`")
        if name not in primary and name not in secondary:
            if any(re.search("[,;]", each) for each in (name, *islice(primary, 1))):
                raise InputError(
                    f"unknown item {name!r}; separate items with spaces, here and above"
                )
            raise InputError(
                f"unknown item {name!r}; add it to the items on line {item_line}, "
                "or if either line is a comment, start it with `|`"
            )
        if name in option:
            raise InputError(f"item {name!r} is in this option twice; remove one")
        if colon and name in primary:
            raise InputError(f"{name!r} is primary and cannot have a colour; list it after the `|`")
        if colon and not colour:
            raise InputError(f"{word!r} has no colour after its `:`")
        option[name] = colour or None
    return option


def dumps(cover: ExactCover) -> str:
    """The problem as text. An item or colour that is not a word of the format is made into one."""
    if not is_as_made(cover):
        raise ModelError("DLX text holds items and options, not what was added to the model since")
    if not cover.primary:
        raise ModelError("DLX text needs at least one primary item")
    names = _words([*cover.primary, *cover.secondary])
    colours = _words(colour for option in cover.options.values() for colour in option.values())
    items = []
    for item, (low, high) in cover.primary.items():
        bounds = f"{low}:{high}|" if low != high else "" if high == 1 else f"{high}|"
        items.append(bounds + names[item])
    if cover.secondary:
        items += ["|", *(names[item] for item in cover.secondary)]
    lines = [" ".join(items)]
    for name, option in cover.options.items():
        words = [names[i] if c is None else f"{names[i]}:{colours[c]}" for i, c in option.items()]
        if not words:
            raise ModelError(f"option {name!r} is empty, which DLX text cannot say; leave it out")
        if cover.costs is not None:
            words.append(f"|{cover.costs[name]}")
            if not COST.fullmatch(words[-1]):
                raise ModelError(f"DLX text has whole costs below 10**18, not {cover.costs[name]}")
        lines.append(" ".join(words))
    return "\n".join(lines) + "\n"


def save(cover: ExactCover, path: FilePath) -> None:
    """Write the problem to a file, which `csp.load` reads back."""
    write_file(path, dumps(cover))


def _words(things: Iterable[Any]) -> dict[Any, str]:
    """A different word for each thing, as near to how it prints as the format allows."""
    words: dict[Any, str] = {}
    taken: set[str] = set()
    for thing in things:
        if thing not in words and thing is not None:
            text = ",".join(map(str, thing)) if isinstance(thing, tuple) else str(thing)
            word = re.sub(r"[\s:|\ufeff]", "_", text) or "_"
            while word in taken:
                word += f"~{len(words)}"
            words[thing] = word
            taken.add(word)
    return words


def read(text: str, source: str, parameters: Mapping[str, Any]) -> Statement:
    check_parameters(parameters, (), source)
    cover = loads(text, source)

    def show(solution: Solution) -> str:
        lines = []
        for name in cover.chosen(solution):
            claims = cover.options[name].items()
            words = (item if colour is None else f"{item}:{colour}" for item, colour in claims)
            lines.append(f"{name}: {' '.join(words)}")
        return "\n".join(lines) or "(no options)"

    return Statement(cover, show)
