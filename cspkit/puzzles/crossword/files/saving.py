"""Saving puzzles. A file's ending says its format."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from cspkit.drawing.saving import rendered as drawn
from cspkit.errors import InputError
from cspkit.files import FilePath, write_file
from cspkit.puzzles.crossword.files.json_record import as_json
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.printing.text import as_text
from cspkit.puzzles.crossword.printing.wording import missing_clues

ENDINGS = ("pdf", "html", "svg", "png", "txt", "json", "puz", "ipuz")
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}  # in points

_ALIASES = {"htm": "html", "jsonl": "json"}


def format_of(path: FilePath) -> str:
    ending = Path(path).suffix.lower().lstrip(".")
    ending = _ALIASES.get(ending, ending)
    if ending not in ENDINGS:
        raise InputError(f"the name must end in one of .{', .'.join(ENDINGS)}", path)
    return ending


def save(
    puzzles: PuzzleData | Iterable[PuzzleData],
    path: FilePath,
    *,
    answers: bool | None = None,
    paper: str = "a4",
    font: FilePath | None = None,
    fill_in: bool | None = None,
) -> list[Path]:
    """Write puzzles, and return the files written. A warning says what a format cannot hold.

    PDF, text and JSON hold any number. In other formats several become NAME-1, NAME-2 and so on.
    `answers` is for text and pictures (the letters), PDF (the key) and HTML (Check and Reveal);
    left out, it is true for all but pictures. `paper` and `font` are for PDF. `fill_in` lists the
    words to fit in, in place of clues; left out, it is true only for a layout with no clues.
    """
    sheets = [puzzles] if isinstance(puzzles, PuzzleData) else list(puzzles)
    kind, target = format_of(path), Path(path)
    if paper.lower() not in PAPERS:
        raise InputError(f"the paper must be {' or '.join(PAPERS)}, not {paper!r}")
    if not sheets:
        raise InputError("there is no puzzle to write", path)
    losses: list[str] = []
    try:
        contents = rendered(sheets, kind, losses, answers, paper, font, fill_in)
    except InputError as error:
        raise InputError(error.message, error.source or path) from None
    digits = len(str(len(contents)))
    numbered = [target.with_stem(f"{target.stem}-{n + 1:0{digits}}") for n in range(len(contents))]
    paths = numbered if len(contents) > 1 else [target]
    for each, content in zip(paths, contents, strict=True):
        write_file(each, content)
    warn_of_losses(path, losses)
    return paths


def rendered(
    sheets: list[PuzzleData],
    kind: str,
    losses: list[str],
    answers: bool | None = None,
    paper: str = "a4",
    font: FilePath | None = None,
    fill_in: bool | None = None,
) -> list[str | bytes]:
    """The contents of each file that `save` would write. What is not kept is added to `losses`."""
    answers = kind not in ("svg", "png") if answers is None else answers
    contents: list[str | bytes]
    if kind == "pdf":
        from cspkit.puzzles.crossword.printing.booklet import as_pdf

        contents = [as_pdf(sheets, answers, PAPERS[paper.lower()], font, losses, fill_in)]
    elif kind == "txt":
        contents = ["\n\n".join(as_text(sheet, answers) for sheet in sheets) + "\n"]
    elif kind == "json":
        contents = ["".join(as_json(sheet) + "\n" for sheet in sheets)]
    else:
        contents = [_one(sheet, kind, answers, fill_in, losses) for sheet in sheets]
    if kind in ("pdf", "html", "svg", "png") and not fill_in:
        losses += [loss for sheet in sheets for loss in missing_clues(sheet)]
    return contents


def _one(
    sheet: PuzzleData, kind: str, answers: bool, fill_in: bool | None, losses: list[str]
) -> str | bytes:
    from cspkit.puzzles.crossword.files import ipuz_writing, puz
    from cspkit.puzzles.crossword.playing import page
    from cspkit.puzzles.crossword.printing.picture import picture_of

    if kind == "svg":
        return picture_of(sheet, answers, fill_in).svg()
    if kind == "png":
        return drawn(".png", picture_of(sheet, answers, fill_in))
    if kind == "html":
        return page.as_html(sheet, answers, fill_in)
    return puz.as_puz(sheet, losses) if kind == "puz" else ipuz_writing.as_ipuz(sheet, losses)


def warn_of_losses(path: FilePath, losses: list[str]) -> None:
    for loss in dict.fromkeys(losses):
        warnings.warn(f"{path}: {loss}", stacklevel=2)
