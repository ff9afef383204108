"""Saving puzzles. A file's ending says its format."""

from collections.abc import Iterable
from pathlib import Path

from cspkit.drawing import saving as drawing
from cspkit.errors import InputError
from cspkit.files import FilePath, write_file
from cspkit.puzzles.crossword.files.json_record import as_json
from cspkit.puzzles.crossword.files.reporting import reporting_on
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.printing.text import as_text
from cspkit.puzzles.crossword.printing.wording import missing_clues

PICTURES = tuple(ending[1:] for ending in drawing.ENDINGS)
DRAWN = (*PICTURES, "html")  # which cannot be read back
ENDINGS = (*DRAWN, "txt", "json", "puz", "ipuz")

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
    puzzles = [puzzles] if isinstance(puzzles, PuzzleData) else list(puzzles)
    kind, target = format_of(path), Path(path)
    drawing.paper_size(paper)
    if not puzzles:
        raise InputError("there is no puzzle to write", path)
    with reporting_on(path) as losses:
        contents = rendered(puzzles, kind, losses, answers, paper, font, fill_in)
        digits = len(str(len(contents)))
        stems = (f"{target.stem}-{n + 1:0{digits}}" for n in range(len(contents)))
        paths = list(map(target.with_stem, stems)) if len(contents) > 1 else [target]
        for each, content in zip(paths, contents, strict=True):
            write_file(each, content)
    return paths


def rendered(
    puzzles: list[PuzzleData],
    kind: str,
    losses: list[str],
    answers: bool | None = None,
    paper: str = "a4",
    font: FilePath | None = None,
    fill_in: bool | None = None,
) -> list[str | bytes]:
    """The contents of each file that `save` would write. What is not kept is added to `losses`."""
    answers = (kind == "pdf" or kind not in PICTURES) if answers is None else answers
    contents: list[str | bytes]
    if kind == "pdf":
        from cspkit.puzzles.crossword.printing.booklet import as_pdf

        contents = [as_pdf(puzzles, answers, drawing.paper_size(paper), font, losses, fill_in)]
    elif kind == "txt":
        contents = ["\n\n".join(as_text(puzzle, answers) for puzzle in puzzles) + "\n"]
    elif kind == "json":
        contents = ["".join(as_json(puzzle) + "\n" for puzzle in puzzles)]
    else:
        contents = [_one(puzzle, kind, answers, fill_in, losses) for puzzle in puzzles]
    if kind in DRAWN and not fill_in:
        losses += [loss for puzzle in puzzles for loss in missing_clues(puzzle)]
    return contents


def _one(
    puzzle: PuzzleData, kind: str, answers: bool, fill_in: bool | None, losses: list[str]
) -> str | bytes:
    from cspkit.puzzles.crossword.files import ipuz_writing, puz
    from cspkit.puzzles.crossword.playing import page
    from cspkit.puzzles.crossword.printing.picture import picture_of

    if kind in PICTURES:
        picture = picture_of(puzzle, answers, fill_in)
        return picture.svg() if kind == "svg" else drawing.rendered(f".{kind}", picture)
    if kind == "html":
        return page.as_html(puzzle, answers, fill_in)
    return puz.as_puz(puzzle, losses) if kind == "puz" else ipuz_writing.as_ipuz(puzzle, losses)
