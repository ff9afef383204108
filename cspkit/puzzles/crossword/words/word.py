"""One word of a list."""

from dataclasses import dataclass, field

from cspkit.drawing.text import graphemes


class Unscored(int):
    """The score of a word that was given none. A word bank tells it from a score of 50."""


DEFAULT_SCORE = Unscored(50)  # what constructors give to a word that is acceptable and no more


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # as the grid spells it
    score: int = DEFAULT_SCORE
    clue: str = ""
    uses: int = 0  # how many earlier puzzles had it, if it comes from a word bank
    phrase: str = field(default="", compare=False)  # as in ICE CREAM, if it was given so
    numeral: str = field(default="", compare=False)  # a number beside it that may be its clue

    @property
    def letters(self) -> list[str]:
        return graphemes(self.text)
