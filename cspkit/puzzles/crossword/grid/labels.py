"""The fixed words around a grid, which a puzzle's `labels` can give in another language."""

from collections.abc import Mapping

from cspkit.errors import InputError

ENGLISH = {
    "name": "Name",
    "date": "Date",
    "across": "Across",
    "down": "Down",
    "answers": "answers",  # after the title of a key
    "letters": "letters",  # after a length, above the words to fit in
}


def checked_labels(labels: Mapping[str, str]) -> dict[str, str]:
    """The labels under their names in lower case, without those that are left blank."""
    if not isinstance(labels, Mapping):
        raise InputError(f"the labels must be like {{'name': 'Nom'}}, not {labels!r:.40}")
    checked = {}
    for given, text in labels.items():
        name = str(given).strip().lower()
        if name not in ENGLISH:
            raise InputError(f"there is no label {given!r}; the labels are {', '.join(ENGLISH)}")
        if not isinstance(text, str):
            raise InputError(f"the label {name} must be text, not {text!r:.40}")
        checked[name] = " ".join(text.split())
    return {name: text for name, text in checked.items() if text}


def label(labels: Mapping[str, str], name: str) -> str:
    return labels.get(name, ENGLISH[name])
