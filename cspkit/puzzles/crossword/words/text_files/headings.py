"""What in a word list is not a word: titles, a header, a total.

A line that is only likely to be a title, or to be a word, gets a warning.
"""

import re
from typing import NamedTuple

from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.text_files.column_roles import columns_of
from cspkit.puzzles.crossword.words.text_files.separators import NUMBER, OPENING, Row, remark

HEADINGS = {
    "word": """WORD WORDS ANSWER ANSWERS ENTRY ENTRIES TERM TERMS SOLUTION VOCABULARY VOCAB KEYWORD
        MOT MOTS REPONSE PALABRA PALABRAS RESPUESTA WORT WORTER BEGRIFF LOSUNG ANTWORT PAROLA
        PALAVRA WOORD СЛОВО ОТВЕТ""",
    "clue": """CLUE CLUES DEFINITION DEFINITIONS HINT HINTS MEANING QUESTION DESCRIPTION TRANSLATION
        INDICE TRADUCTION DEFINICION PISTA SIGNIFICADO HINWEIS BEDEUTUNG ERKLARUNG FRAGE
        DEFINIZIONE DEFINICAO DICA OMSCHRIJVING ОПРЕДЕЛЕНИЕ ВОПРОС""",
    "score": "SCORE SCORES RATING POINTS",
}
LANGUAGES = """ENGLISH FRENCH GERMAN SPANISH ITALIAN PORTUGUESE DUTCH LATIN GREEK RUSSIAN WELSH
    ARABIC CHINESE JAPANESE FRANCAIS ANGLAIS DEUTSCH ENGLISCH ESPANOL INGLES ITALIANO INGLESE"""
ROLES = {name: role for role, names in HEADINGS.items() for name in names.split()}

# These are ordinary words too, so one alone does not make a header.
_COMMON = """NAME ITEM TEXT FRONT BACK COLUMN FIELD LIST PHRASE EXPRESSION EXPLANATION NOTE NOTES
    COMMENT EXAMPLE PROMPT SYNONYM CONCEPT SPELLING SPELLINGS VOKABEL VOKABELN UBERSETZUNG TERME
    VOCABULAIRE TERMINO VOCABULARIO TRADUCCION"""
_LIKELY = {*ROLES, *LANGUAGES.split(), *_COMMON.split()}
_ADVICE = "delete the line, or start it with #"


class Shape(NamedTuple):
    start: int  # how many rows come before the first word
    columns: dict[str, int]  # of `word`, and perhaps `clue` and `score`
    header: list[str] | None = None


def shape_of(opening: list[Row], source: str, clue_first: bool | None) -> Shape:
    return _with_header(opening, source) or _without_header(opening, source, clue_first)


def is_a_run_of_words(fields: list[str]) -> bool:
    """Such as "cat, dog, hen", as against one word with its score or clue."""
    plain = all(not NUMBER.fullmatch(x) and x.count(" ") < 2 for x in fields)
    return len(fields) > 2 and plain and not all(map(_role, fields))


def _role(field: str) -> str:
    return ROLES.get(normalise(field, fold_accents=True), "")


def _with_header(opening: list[Row], source: str) -> Shape | None:
    """Whatever is above a header is a title."""
    for number, (line, fields) in enumerate(opening[:10]):
        roles = list(map(_role, fields))
        columns = {role: roles.index(role) for role in roles if role}
        alone = number == 0 and normalise(fields[0]) in ("WORD", "WORDS")
        alone = alone and all(len(others) == 1 for _, others in opening)
        if "word" in columns and (len(columns) > 1 or alone):
            if any(len(above) > 1 for _, above in opening[:number]):
                remark(source, line, "took this for the header, and left out the lines above it")
            return Shape(number + 1, columns, fields)
    return None


def _without_header(opening: list[Row], source: str, clue_first: bool | None) -> Shape:
    start, header = _title_rows(opening), None
    for line, fields in opening[:start]:
        remark(source, line, f"took {fields[0]!r} for a title, and left it out")
    rows = opening[start:]
    if len(rows) > 1 and _are_headings(rows[0][1], [fields for _, fields in rows[1:]]):
        (line, header), *rows = rows
        named = " and ".join(filter(None, header))
        remark(source, line, f"took {named} for headings, and left them out")
    columns = columns_of(rows, source, clue_first, list(map(_role, header or ())))
    if rows and not header and may_be_a_heading([fields for _, fields in rows]):
        word = "".join(rows[0][1][columns["word"] :][:1])
        remark(source, rows[0][0], f"took {word!r} for a word; if it is a heading, {_ADVICE}")
    if len(rows) > 3 and len(opening) < OPENING:
        _question_odd_rows(rows, columns["word"], source)
    return Shape(len(opening) - len(rows), columns)


def _title_rows(opening: list[Row]) -> int:
    """How many rows at the top look like titles, and have a blank line below or no clue."""
    for count in range(1, min(4, len(opening) - 1)):
        (line, fields), rest = opening[count - 1], opening[count:]
        if len(fields) > 1:
            break
        apart = rest[0][0] > line + 1 and rest[-1][0] - rest[0][0] < len(rest)
        if fields[0].endswith(":") or (apart and _stands_out(fields[0], [f[0] for _, f in rest])):
            return count
        if " " not in fields[0]:
            break
        clued = sum(len(fields) > 1 for _, fields in rest)
        if apart or (len(rest[0][1]) > 1 and clued >= 0.75 * len(rest)):
            return count
    return 0


def _are_headings(fields: list[str], below: list[list[str]]) -> bool:
    """Is this first row a header, though it does not name both the words and another column?"""
    if len(fields) < 2 or any(NUMBER.fullmatch(x) or len(x.split()) > 2 for x in fields):
        return False
    names = [normalise(field, fold_accents=True) for field in fields]
    if names[0] in ("WORD", "WORDS") or any(name in ROLES for name in names[1:]):
        return True
    if ROLES.get(names[0]) == "clue" and _stands_out(fields[1], [row[-1] for row in below]):
        return True
    over_numbers = any(
        all(at < len(row) and NUMBER.fullmatch(row[at]) for row in below)
        for at, field in enumerate(fields)
        if field.replace(" ", "").isalpha() and len(below) > 1
    )
    return over_numbers or all(map(_sounds_like_a_heading, filter(None, fields)))


def _sounds_like_a_heading(field: str) -> bool:
    """Such as "French", "Clue text" or "word_list"."""
    parts = re.findall(r"[^\W\d_]+", field)
    return len(parts) < 4 and any(normalise(part, fold_accents=True) in _LIKELY for part in parts)


def may_be_a_heading(rows: list[list[str]]) -> bool:
    """Is the first row unlike all the others in some way?"""
    first, *below = rows
    if len(below) < 2 or any(map(NUMBER.fullmatch, first)):
        return False
    if len(first) == 1 and all(len(fields) > 1 for fields in below) and not first[0].islower():
        return True
    for at, text in enumerate(first):
        column = [fields[at] for fields in below if at < len(fields) and fields[at]]
        if not text or len(column) < 2:
            continue
        spaced = [" " in other for other in column]
        ordered = [other.casefold() for other in column]
        if (
            _stands_out(text, column)
            or (_sounds_like_a_heading(text) and (at == 0 or text.istitle()))
            or (len(column) > 3 and " " not in text and all(spaced))
            or (len(column) > 3 and at == 0 and re.search("[ _]", text) and not any(spaced))
            or (len(column) > 7 and text.casefold() > ordered[0] and ordered == sorted(ordered))
        ):
            return True
    return False


def _stands_out(text: str, others: list[str]) -> bool:
    """Is it in another letter case than all the others?"""
    cases = (str.islower, str.isupper, lambda text: text[:1].islower())
    return any(not case(text) and all(map(case, others)) for case in cases)


def _question_odd_rows(rows: list[Row], column: int, source: str) -> None:
    """Warn of a line that is kept as a word, but may be a heading, a total or a word and a clue."""
    words = [(line, "".join(fields[column : column + 1])) for line, fields in rows]
    texts = [text for _, text in words]
    bare = [line for line, fields in rows if len(fields) == 1]
    last = rows[-1][0]
    if texts[-1].upper() == "TOTAL" and len(rows[-1][1]) == 1:
        if _stands_out(texts[-1], texts[:-1]) or bare == [last]:
            remark(source, last, f"took {texts[-1]!r} for a word; if it is not one, {_ADVICE}")
    wordy = [(line, text) for line, text in words if text.count(" ") > 2]
    for line, text in wordy if 4 * len(wordy) <= len(words) else ():
        remark(source, line, f"took all of {text:.60} for the answer; set a clue off as elsewhere")
