"""Addresses at puzz.link and its mirrors: `https://puzz.link/p?GENRE/[FLAGS/]COLUMNS/ROWS/CODES`."""

import re
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from cspkit.errors import InputError
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.grid import Grid
from cspkit.puzzles.pencil.link_codes import Draft, unsupported
from cspkit.puzzles.pencil.text_format import LONGEST, Token, check_size, with_clues

SITE = "https://puzz.link/p?"
EXAMPLE = f"{SITE}nurikabe/3/3/1l5g"
PARTS = re.compile(
    r"(?:\w+=\w+&)*(?P<name>[\w-]+?)(?:_edit|_play)?/(?:v:(?P<variant>[^/]*)/)?"
    r"(?:(?P<flags>[a-z]*)/)?(?P<columns>[0-9]{1,6})/(?P<rows>[0-9]{1,6})(?:/(?P<codes>[^&#]*))?"
    r"(?:[&#].*)?"
)


class Address(NamedTuple):
    name: str
    variant: str | None
    flags: str
    columns: int
    rows: int
    codes: str


def is_address(text: str) -> bool:
    return bool(re.match(r"\s*[<\"']?(https?://|[\w.-]+\.\w+/[\w./]*\?)", text, re.IGNORECASE))


def split_address(text: str) -> Address:
    """Whatever the host. An address that a mail has folded, quoted or escaped is still read."""
    if len(text) > LONGEST:
        raise InputError(f"the address is longer than the limit of {LONGEST:,} characters")
    site, _, query = "".join(text.split()).strip("<>\"'").partition("?")
    if "penpa" in site.lower():
        raise InputError(f"Penpa's addresses cannot be read; give one like {EXAMPLE}")
    if (parts := PARTS.fullmatch(unquote(query).removesuffix("="))) is None:
        raise InputError(f"this is not a puzzle's address at puzz.link, which is like {EXAMPLE}")
    name, variant, flags, columns, rows, codes = parts.groups()
    return Address(name.lower(), variant, flags or "", int(columns), int(rows), codes or "")


def grid_at(genre: Genre, address: Address) -> Grid:
    link = genre.link
    assert link is not None
    if address.variant is not None:
        raise unsupported(f"its setter has changed the rules (v:{address.variant})")
    for flag in address.flags:
        if flag not in link.looks:
            raise unsupported(link.variants.get(flag, f"{genre.name} with the flag {flag!r}"))
    rows, columns = address.rows + link.margin, address.columns + link.margin
    check_size(genre, rows, columns)
    draft = Draft(Grid(rows, columns), address.codes)
    for code in link.codes:
        code.read(draft)
    if draft.rest.strip("/"):
        raise InputError(f"the address goes on after the grid has ended, with {draft.rest[:20]!r}")
    clues, outside = (
        {p: Token(t) for p, t in each.items()} for each in (draft.clues, draft.outside)
    )
    return with_clues(genre, replace(draft.grid, header=tuple(draft.header)), clues, outside)


def address_of(genre: Genre, grid: Grid) -> str | None:
    """None if puzz.link lacks the genre, or has no way to write this grid."""
    if (link := genre.link) is None:
        return None
    try:
        codes = "".join(code.write(grid) for code in link.codes)
    except InputError:
        return None
    size = f"{grid.columns - link.margin}/{grid.rows - link.margin}"
    return f"{SITE}{link.names.split()[0]}/{size}/{codes}" + "/" * codes.endswith((".", "-"))
