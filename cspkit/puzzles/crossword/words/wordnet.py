"""Words and clues from WordNet's database files (their format is in the `wndb` manual page)."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from cspkit.errors import InputError
from cspkit.files import FilePath, open_text
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.english import english_scores, offensive_words

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
CLUES_A_WORD = 4
FAMILIAR = 42  # the least score, in the default list, of a word in a synonym that is a clue

# What a class is spared: a noun's sense, by its number, with every kind of it or word used as it.
UNFIT_KINDS = {
    "abortion": 1,
    "contraceptive": 1,
    "controlled_substance": 1,
    "disparagement": 1,
    "drug_of_abuse": 1,
    "ethnic_slur": 1,
    "genitalia": 1,
    "narcotic": 1,
    "obscenity": 2,
    "paraphilia": 1,
    "pervert": 1,
    "prostitute": 1,
    "sex_crime": 1,
    "sex_offender": 1,
}
_LABELLED_RUDE = re.compile(
    r"ethnic slur|(offensive|obscene|vulgar|derogatory|disparaging) (\w+ )?(term|name|word|slang)"
)
_UNFIT_TOPIC = re.compile(
    r"\b(sexual|genital|copulat|prostitut|promiscu|adulter[yo]|castrat|testic|lewd|obscen|seduc"
    r"|penis|sperm\b|erotic|perver[st]|lust(ful)?\b|lynch(ing)?\b|brothel|striptease"
    r"|breasts|buttocks|nudity|urin[ae]|addicted to a drug|slang terms? for"
    r"|narcotic|marijuana|cannabis|cocaine|heroin\b|opium|amphetamine|hallucinogen|illegal drug"
    r"|drunk(en|ard)|intoxica|suicid|tortur|murder|genocid|defecat|excrement|fec(es|al))"
)


class Sense(NamedTuple):
    lemmas: list[str]
    definition: str
    broader: list[str]  # the nouns that it is a kind of, or is used as
    rude: bool  # by its own wording


class Use(NamedTuple):
    """One sense of one word. The likeliest to come to a solver's mind sorts first."""

    is_name: bool
    rank: int  # among the word's senses as this part of speech
    rarity: int  # of the word as this part of speech
    attested: bool  # met in the corpus
    fit: bool
    sense: Sense


def wordnet_clues(folder: FilePath, offensive: bool = False) -> dict[str, list[str]]:
    """Each word's clues, for its commonest senses first. No clue contains its answer.

    Unless `offensive`, senses unfit for a class are left out, with words that chiefly mean them.
    """
    if not Path(folder, "data.noun").is_file():
        raise InputError("is not WordNet's folder: it has no data.noun", folder)
    scores, found = english_scores(), {}
    for word, uses in _uses(Path(folder), scores).items():
        uses.sort(key=lambda use: (not use.attested, use))
        if offensive or (uses[0].fit and word not in offensive_words()):
            likely = [use for use in uses if use.attested or not uses[0].attested]
            clues = _clues(word, likely, scores, offensive)
            found[word] = clues or _clues(word, uses, scores, offensive)
    return {word: clues for word, clues in found.items() if clues}


def _uses(folder: Path, english: Container[str]) -> dict[str, list[Use]]:
    uses: dict[str, list[Use]] = defaultdict(list)
    unfit: set[str] = set()
    for part in PARTS_OF_SPEECH:
        if not (folder / f"data.{part}").exists():
            continue
        senses = dict(_senses(folder / f"data.{part}"))
        lemmas = list(_lemmas(folder / f"index.{part}"))
        if part == "noun":
            unfit = _unfit_nouns(senses, lemmas)
        for lemma, tagged, offsets in lemmas:
            word, spaced = normalise(lemma), lemma.replace("_", " ")
            if len(word) < 2 or not word.isalpha():
                continue
            for rank, offset in enumerate(offsets):
                if (sense := senses.get(offset)) is None:
                    continue
                written = max((x for x in sense.lemmas if x.lower() == spaced), default=spaced)
                if word in english and _is_abbreviation(written):  # ME is not Maine
                    continue
                nouns = [offset] if part == "noun" else sense.broader
                fit = not sense.rude and unfit.isdisjoint(nouns)
                uses[word].append(
                    Use(not written.islower(), rank, -tagged, rank < tagged, fit, sense)
                )
    return uses


def _is_abbreviation(written: str) -> bool:
    return "." in written or written.isupper() or (len(written) == 2 and written.istitle())


def _unfit_nouns(senses: dict[str, Sense], lemmas: list[tuple[str, int, list[str]]]) -> set[str]:
    narrower = defaultdict(list)
    for offset, sense in senses.items():
        for broader in sense.broader:
            narrower[broader].append(offset)
    waiting = [
        offset
        for lemma, _, offsets in lemmas
        for number, offset in enumerate(offsets, 1)
        if UNFIT_KINDS.get(lemma) == number
    ]
    unfit = set()
    while waiting:
        unfit.add(offset := waiting.pop())
        waiting += narrower.pop(offset, ())
    return unfit


def _clues(word: str, uses: list[Use], scores: Mapping[str, int], offensive: bool) -> list[str]:
    def is_familiar(synonym: str) -> bool:
        return all(
            scores.get(part, 0) >= FAMILIAR for part in re.findall(r"\w\w+", synonym.upper())
        )

    clues: dict[str, None] = {}
    for sense in (use.sense for use in uses if use.fit or offensive):
        # A synonym is short enough for an arrow puzzle's cell.
        synonyms = (lemma for lemma in sense.lemmas if not _gives_away(lemma, word))
        for clue in (sense.definition, next(filter(is_familiar, synonyms), "")):
            if clue and not _gives_away(clue, word) and (offensive or not _is_rude(clue)):
                clues[clue[0].upper() + clue[1:]] = None
        if len(clues) >= CLUES_A_WORD:
            break
    return list(clues)[:CLUES_A_WORD]


def _gives_away(clue: str, word: str) -> bool:
    """Even across a space: "ice cream" gives away ICECREAM. So does a clue that is part of it."""
    letters = re.sub(r"[^A-Z0-9]+", "", clue.upper())
    return word in letters or letters in word


def _is_rude(clue: str) -> bool:
    return not offensive_words().isdisjoint(re.findall("[A-Z]+", clue.upper()))


def _senses(path: Path) -> Iterator[tuple[str, Sense]]:
    for number, line in _records(path):
        head, _, gloss = line.partition(" | ")
        fields = head.split()
        try:
            lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        except (IndexError, ValueError):
            raise InputError("is not a line of WordNet data", path, number) from None
        # Examples are in quotes, labels in brackets, and other wordings after ; or :.
        wordings = gloss.partition('"')[0]
        plain = re.sub(r"\([^()]*\)", "", wordings).replace("`", "'")
        definition = " ".join(re.split("[;:]", plain.strip("; "))[0].split()).strip(",. ")
        names = [lemma.partition("(")[0].replace("_", " ") for lemma in lemmas]
        # A pointer to a hypernym, or to a usage that holds for the whole sense.
        broader = re.findall(r" (?:@i?|;u) (\d{8}) n 0000", head)
        topic = _UNFIT_TOPIC.search(" ".join([definition, *names]))
        rude = bool(topic or _LABELLED_RUDE.search(gloss))
        yield fields[0], Sense(names, definition.replace(" ,", ","), broader, rude)


def _lemmas(path: Path) -> Iterator[tuple[str, int, list[str]]]:
    """Each lemma, how many of its senses were met in a corpus, and its senses, commonest first."""
    for number, line in _records(path):
        fields = line.split()
        try:
            count = int(fields[2])
            yield fields[0], int(fields[-count - 1]), fields[-count:]
        except (IndexError, ValueError):
            raise InputError("is not a line of a WordNet index", path, number) from None


def _records(path: Path) -> Iterator[tuple[int, str]]:
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not line[0].isspace():  # the licence is indented
                yield number, line
