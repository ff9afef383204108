"""Across Lite's .puz, through puzpy. A square is one byte, so anything more goes in as a rebus."""

import struct
from dataclasses import replace

import puz

from cspkit.errors import InputError
from cspkit.puzzles.crossword.files.clue_matching import without_placeholders
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import BLOCKS, CrosswordData, Entry

MOST_REBUSES = 255  # different ones: a square names its rebus in one byte
SECTIONS = {b"GRBS": "the rebus squares", b"RTBL": "the rebus answers", b"GEXT": "the circles"}
UNKNOWN = "-"
UNFILLED = f".puz cannot hold unfilled cells; their answer is written as {UNKNOWN}"
# Before version 2 the text is nominally Latin-1, but programs write Windows's quotes and dashes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def _in_file_order(puzzle: CrosswordData) -> list[Entry]:
    return sorted(puzzle.entries, key=lambda entry: (entry.number, entry.direction))


def as_puz(puzzle: PuzzleData, losses: list[str]) -> bytes:
    if not isinstance(puzzle, CrosswordData):
        raise InputError(".puz cannot hold a word search; write .ipuz, .json, .pdf or .html")
    if puzzle.bars:
        raise InputError(".puz cannot hold bars, and the entries need them; write .ipuz or .json")
    cells = [cell for row in puzzle.grid for cell in row]
    texts = [puzzle.title, puzzle.author, puzzle.copyright, puzzle.notes]
    texts = [text.replace("\0", "") for text in texts + [e.clue for e in _in_file_order(puzzle)]]
    latin = max("".join([" ", *texts, *cells])) <= "\xff"
    file = puz.Puzzle("1.3" if latin else "2.0")  # older programs know only 1.3, which is Latin-1
    file.height, file.width = puzzle.height, puzzle.width
    file.title, file.author, file.copyright, file.notes, *file.clues = texts
    squares = [_square(cell, latin) for cell in cells]
    file.solution = "".join(squares)
    places = [divmod(at, puzzle.width) for at in range(len(cells))]
    given = [place in puzzle.givens for place in places]
    file.fill = "".join(s if s == "." or g else "-" for s, g in zip(squares, given, strict=True))
    if not any(cell and cell not in BLOCKS for cell in cells):
        file.solution_state = puz.SolutionState.NotProvided
    elif not all(cells):
        losses.append(UNFILLED)
    _add_rebuses(file, cells, losses)
    # A given letter is filled in and marked as revealed, which is the nearest that .puz has.
    marks = bytes(
        puz.GridMarkup.Circled * (place in puzzle.circles)
        | puz.GridMarkup.Revealed * (place in puzzle.givens)
        for place in places
    )
    if any(marks):
        file.extensions[puz.Extensions.Markup] = marks
    if foreign := next((cell for cell in cells if not cell.isascii()), None):
        losses.append(f".puz is meant for A to Z, so other programs may not show {foreign}")
    if puzzle.phrases:
        losses.append(".puz cannot hold the spaces and hyphens in answers")
    if puzzle.labels:
        losses.append(".puz cannot hold the labels")
    if puzzle.clue_cells:
        losses.append(".puz cannot hold clue cells and arrows; the clues are numbered instead")
    if puzzle.outside:
        losses.append(".puz cannot hold blank space around the words; it is black squares instead")
    return file.tobytes()


def _square(cell: str, latin: bool) -> str:
    if not cell or cell in BLOCKS:
        return "." if cell else UNKNOWN
    fits = cell[0].isalnum() and (latin or cell[0].isascii())
    return cell[0] if fits else "X"


def _add_rebuses(file: puz.Puzzle, cells: list[str], losses: list[str]) -> None:
    pairs = zip(cells, file.solution, strict=True)
    rebuses = list(dict.fromkeys(c for c, square in pairs if c not in ("", *BLOCKS, square)))
    if not rebuses:
        return
    if len(rebuses) > MOST_REBUSES or any(mark in cell for cell in rebuses for mark in ":;"):
        raise InputError(
            f".puz cannot hold over {MOST_REBUSES} different rebus or non-Latin cells, "
            "nor a cell with : or ; in it; write .ipuz or .json"
        )
    keys = {cell: key for key, cell in enumerate(rebuses)}
    file.extensions[puz.Extensions.Rebus] = bytes(keys.get(cell, -1) + 1 for cell in cells)
    table = file.encode("".join(f"{key:2}:{cell};" for cell, key in keys.items()))
    if len(table) > 65535:
        raise InputError(".puz cannot hold so much text in rebus cells; write .ipuz or .json")
    file.extensions[puz.Extensions.RebusSolutions] = table
    if len(rebuses) > 100:  # their keys are meant to have two digits
        losses.append("other programs may not read over 100 different rebus cells in a .puz")


def from_puz(data: bytes, losses: list[str]) -> CrosswordData:
    if puz.ACROSSDOWN not in data:
        raise InputError("is not a .puz or .jpz file; if it is ipuz or JSON, give it that ending")
    try:
        return _read(loaded(data, losses), losses)
    except InputError:
        raise
    except (puz.PuzzleFormatError, ValueError, LookupError) as error:
        reason = getattr(error, "message", "a field cannot be read")
        raise InputError(f"is damaged ({reason}); get a fresh copy") from None


def loaded(data: bytes, losses: list[str]) -> puz.Puzzle:
    """The file's fields, whatever its checksums, which several programs leave stale or zero."""
    file = puz.Puzzle()
    try:
        file.load(data)
    except puz.PuzzleFormatError as error:  # puzpy looks at the sums once it has read everything
        if "checksum" not in error.message:
            raise
        if _is_cut_short(file, data):
            raise puz.PuzzleFormatError("its end is missing") from None
        if parts := _altered_parts(file, data):
            losses.append(f"it may be damaged: the checksum fails for {parts}; check them")
    return file


def _altered_parts(file: puz.Puzzle, data: bytes) -> str:
    """Those that have changed since their checksums were made, apart from a solver's letters.

    Sums that are zero, or that fit neither the size nor the answers, are not this puzzle's.
    """
    whole, _, header, masked, *_ = struct.unpack_from(puz.HEADER_FORMAT, data, len(file.preamble))
    # `masked` has the low bytes of four sums, and then their high bytes.
    wrong = (masked ^ file.magic_cksum()).to_bytes(8, "little")
    size, answers, _, text = (any(wrong[part::4]) for part in range(4))
    if whole == file.global_cksum():
        parts = {}
    elif size and answers:
        parts = {"the answers or clues": bool(whole) and header == file.header_cksum()}
    else:
        parts = {
            "the size and settings": size,
            "the answers": answers,
            "the clues or credits": text,
        }
    for code, name in SECTIONS.items():
        content = file.extensions.get(code, b"")
        start = code + struct.pack("<H", len(content))
        sums = (start + struct.pack("<H", each) for each in (0, puz.data_cksum(content)))
        parts[name] = bool(content) and not any(each in data for each in sums)
    return " and ".join(name for name, altered in parts.items() if altered)


def _is_cut_short(file: puz.Puzzle, data: bytes) -> bool:
    cells = file.width * file.height
    texts = data[len(file.preamble) + struct.calcsize(puz.HEADER_FORMAT) + 2 * cells :]
    rebus = file.extensions.get(puz.Extensions.Rebus, bytes(cells))
    marks = file.extensions.get(puz.Extensions.Markup, bytes(cells))
    table = file.extensions.get(puz.Extensions.RebusSolutions, b"")
    return (
        texts.count(0) < 3 + len(file.clues)  # the title, author, copyright and clues end in one
        or min(len(rebus), len(marks)) < cells
        or table.count(b";") < len(set(rebus) - {0})
    )


def _read(file: puz.Puzzle, losses: list[str]) -> CrosswordData:
    hidden = file.solution_state != puz.SolutionState.Unlocked
    if hidden and file.solution_state != puz.SolutionState.NotProvided:
        losses.append("the answers are locked with a key, so only the grid and clues are kept")
    if file.puzzletype == puz.PuzzleType.Diagramless:
        losses.append("the puzzle is diagramless, but its blocks will be shown")
    rebus = file.rebus()
    cells = [
        "#" if square in ".:" else "" if hidden or square in (UNKNOWN, *"? \0") else square
        for square in file.solution
    ]
    for at in () if hidden else rebus.get_rebus_squares():
        cells[at] = rebus.get_rebus_solution(at) or cells[at]
    marks = file.extensions.get(puz.Extensions.Markup, b"")

    def marked(mark: int) -> set[tuple[int, int]]:
        return {
            divmod(at, file.width) for at, m in enumerate(marks) if m & mark and cells[at] != "#"
        }

    rows = [cells[row * file.width : (row + 1) * file.width] for row in range(file.height)]
    puzzle = CrosswordData(
        without_placeholders(rows),
        title=_text(file.title),
        author=_text(file.author),
        copyright=_text(file.copyright),
        notes=_text(file.notes),
        circles=marked(puz.GridMarkup.Circled),
        givens=marked(puz.GridMarkup.Revealed),
    )
    entries = _in_file_order(puzzle)
    if len(entries) != len(file.clues):
        raise InputError(
            f"has {len(file.clues)} clues for {len(entries)} entries; get a fresh copy"
        )
    if sum(square not in ".:-" for square in file.fill) > len(puzzle.givens):
        losses.append("the letters that a solver had typed in are not kept")
    clues = (clue.translate(_WINDOWS) for clue in file.clues)
    return replace(puzzle, clues={e.slot: clue for e, clue in zip(entries, clues, strict=True)})


def _text(text: str) -> str:
    return text.translate(_WINDOWS).replace("\r\n", "\n").strip()
