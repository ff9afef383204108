"""What goes in a cell: one grapheme cluster, in any script, in capitals where there are any."""

import re
import unicodedata
from collections.abc import Iterable

# Accented letters that Unicode does not take apart.
UNACCENTED = {"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ħ": "H"}
_UNACCENTED = str.maketrans(UNACCENTED)
_ASCII_MARKS = re.compile(r"[^A-Za-z0-9$+<=>^|~]")  # those that `normalise` drops


def normalise(text: str, fold_accents: bool = False) -> str:
    """A word as the grid spells it: capitals, with no spaces, hyphens or other punctuation."""
    if text.isascii():  # as nearly every line of a long list is
        return text.upper() if text.isalnum() else _ASCII_MARKS.sub("", text).upper()
    import regex

    # A joiner stays after a mark, where Indic scripts use it to shape a cluster.
    text = regex.sub(r"(?<!\p{M})[\u200c\u200d]|[^\P{C}\u200c\u200d]|[\p{P}\p{Z}`´]", "", text)
    text = text.upper()
    if fold_accents:
        # Only the accents of European scripts: an Indic vowel sign or a kana's voicing mark makes
        # another letter, and so does the breve of Cyrillic Й.
        apart = unicodedata.normalize("NFD", text).replace("И\u0306", "Й")
        text = regex.sub(r"[\u0300-\u036f]", "", apart).translate(_UNACCENTED)
    return unicodedata.normalize("NFC", text)


def normalised(words: Iterable[str]) -> set[str]:
    """One word on its own is that word, and not its letters."""
    return set(map(normalise, [words] if isinstance(words, str) else words))


def as_phrase(text: str, fold_accents: bool = False) -> str:
    """As `normalise`, but with the spaces, hyphens and apostrophes inside it; "" if it has none."""
    if text.isalnum():
        return ""
    if text.isascii() and all(map(str.isalnum, text.split(" "))):
        return text.upper()
    phrase, gap = "", ""
    for at, piece in enumerate(re.split(r"([-\u2010-\u2015'\u2019\s]+)", text)):
        if at % 2:
            gap += piece
        elif letters := normalise(piece, fold_accents):
            spaced, hyphened = gap != "".join(gap.split()), gap.strip("'\u2019")
            phrase += (" " if spaced else "-" if hyphened else "'") * bool(phrase) + letters
            gap = ""
    return "" if phrase == normalise(text, fold_accents) else phrase
