"""`Puzzle` and `WordSearch` as users have them: the plain data, able to show and save itself."""

from typing import Any, cast

from cspkit.errors import InputError
from cspkit.files import FilePath, source_name
from cspkit.puzzles.crossword.files.json_record import data_in
from cspkit.puzzles.crossword.files.opening import opened
from cspkit.puzzles.crossword.files.saving import rendered, save
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import CrosswordData
from cspkit.puzzles.crossword.grid.word_search import WordSearchData
from cspkit.puzzles.crossword.printing.text import as_text


class _Output:
    def save(
        self,
        path: FilePath,
        *,
        answers: bool | None = None,
        paper: str = "a4",
        font: FilePath | None = None,
        fill_in: bool | None = None,
    ) -> None:
        """Write the kind of file that the name's ending says. See `crossword.save`."""
        save(cast(PuzzleData, self), path, answers=answers, paper=paper, font=font, fill_in=fill_in)

    def __str__(self) -> str:
        return as_text(cast(PuzzleData, self))

    def _repr_svg_(self) -> str:
        return str(rendered([cast(PuzzleData, self)], "svg", [], answers=True)[0])


class Puzzle(CrosswordData, _Output):
    """A crossword. It never changes: `dataclasses.replace` makes a new one."""

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        return f"<Puzzle{title}: {self.height}x{self.width}, {len(self.entries)} entries>"


class WordSearch(WordSearchData, _Output):
    """A grid of letters, and where each word is hidden in it."""

    def __repr__(self) -> str:
        return f"<WordSearch: {self.height}x{self.width}, {len(self.entries)} words>"


def read_puzzle(path: FilePath) -> Puzzle | WordSearch:
    """The one puzzle in a .puz, .jpz, .ipuz or .json file. A warning says what is not kept."""
    puzzles = read_puzzles(path)
    if len(puzzles) > 1:
        raise InputError(f"holds {len(puzzles)} puzzles; use read_puzzles", source_name(path))
    return puzzles[0]


def read_puzzles(path: FilePath) -> list[Puzzle | WordSearch]:
    return list(map(with_output, opened(path)))


def from_record(record: Any) -> Puzzle | WordSearch:
    """The puzzle that `to_record` gave this for."""
    return with_output(data_in(record))


def with_output(data: PuzzleData) -> Puzzle | WordSearch:
    """It is copied as it is, since its checks are made and its entries found already."""
    puzzle = object.__new__(Puzzle if isinstance(data, CrosswordData) else WordSearch)
    vars(puzzle).update(vars(data))
    return cast(Puzzle | WordSearch, puzzle)
