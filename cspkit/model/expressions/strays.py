"""Warnings about values that no variable can take: legal, and nearly always typing slips."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import chain, islice
from numbers import Number
from typing import Any

from cspkit.model.expressions.base import SYMBOLIC, Expression, Variable, common_owner
from cspkit.model.source import warn


def is_foreign(subject: Expression, value: Any) -> bool:
    """Is the value not a number, and plainly one that the subject cannot take?"""
    if isinstance(value, (int, Number)):
        return False
    if isinstance(subject, Variable):
        return value not in subject.domain
    return subject.kind is not SYMBOLIC and subject.owner is not None


def warn_if_foreign(subject: Expression, value: Any) -> None:
    """`colour == "rde"` and `x + y == "3"` are legal, and nearly always slips."""
    if is_foreign(subject, value):
        # One wording for every sum, so that a line which compares a whole array warns once.
        what = f"a value of {subject}" if isinstance(subject, Variable) else "a number"
        values = subject.values if isinstance(subject, Variable) else ()
        warn(f"{value!r} is not {what}{_nearest(value, values)}")


def warn_of_strays(values: set[Any], subjects: Sequence[Expression], where: str) -> None:
    """Of values for the subjects, one that no variable of the model has is nearly always a slip."""
    owner = common_owner(subjects) if values else None
    if owner is None or any(x.kind is SYMBOLIC and not isinstance(x, Variable) for x in subjects):
        return
    known = dict.fromkeys(x.domain for x in subjects if isinstance(x, Variable))
    for domain in chain(known, owner.domains):
        if not (values := domain.lacking(values)):
            return
    if strays := sorted((value for value in values if not isinstance(value, Number)), key=repr):
        listed = (value for domain in known if not domain.integer for value in domain.values)
        remedy = _nearest(strays[0], listed) or "; correct it, or add it to a domain"
        warn(f"{strays[0]!r}, in {where}, is not a value of any variable{remedy}")


def _nearest(value: Any, values: Iterable[Any]) -> str:
    """The remedy for a typing slip, if it looks like one."""
    spelt = {str(each).casefold(): each for each in islice(values, 1000)}
    near = get_close_matches(str(value).casefold(), spelt, 1)
    return f"; did you mean {spelt[near[0]]!r}?" if near else ""
