"""The keywords that the questions share."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, TypedDict

from cspkit.backends.base import Backend, Settings
from cspkit.backends.registry import BACKENDS, backend_named
from cspkit.budget import Stats
from cspkit.errors import ModelError

MOST_PROCESSES = 1024
LISTED = 12  # the most of a backend's own keywords that a message lists

CHOICES = {
    "inference": ("none", "fc", "ac3"),
    "select": ("first", "mrv", "mrv-degree", "dom-wdeg"),
    "order": ("domain", "lcv", "random"),
}


class Keywords(TypedDict, total=False):
    backend: str | type[Backend]
    time_limit: float | None
    seed: int | None
    inference: str | None
    select: str | Callable[..., Any] | None
    order: str | Callable[..., Any] | None
    progress: Callable[[Stats], None] | None
    workers: int
    executor: Any


@dataclass(frozen=True)
class Options:
    """`Keywords`, checked, with their defaults."""

    backend: str | type[Backend] = "auto"
    time_limit: float | None = None  # seconds of wall time for one call, preparation included
    seed: int | None = None
    inference: str | None = None
    select: str | Callable[..., Any] | None = None
    order: str | Callable[..., Any] | None = None
    progress: Callable[[Stats], None] | None = None  # called about ten times a second
    workers: int = 1
    executor: Any = None  # from `concurrent.futures`, or a Dask client
    tuning: Mapping[str, Any] = field(default_factory=dict)  # the named backend's own keywords

    @classmethod
    def of(cls, keywords: Keywords, others: Collection[str] = ()) -> "Options":
        """`others` are the caller's own keywords, for a message to list."""
        shared = [each.name for each in fields(cls) if each.name != "tuning"]
        given: dict[str, Any] = dict(keywords)
        tuning = {name: given.pop(name) for name in list(given) if name not in shared}
        backend = given.get("backend", "auto")
        own = backend_named(backend).keywords if tuning and backend != "auto" else ()
        for name in tuning.keys() - own:
            raise ModelError(_misplaced(name, backend, [*others, *shared], own))
        if tuning:
            backend_named(backend).check_tuning(tuning)
        return cls(**given, tuning=tuning)

    def __post_init__(self) -> None:
        if self.backend != "auto" and self.backend not in BACKENDS:
            backend_named(self.backend)
        limit: Any = self.time_limit
        if limit is not None and not (isinstance(limit, Real) and float(limit) >= 0):
            raise ModelError(f"time_limit must be a number of seconds, not {limit!r}")
        if self.seed is not None and not isinstance(self.seed, Integral):
            raise ModelError(f"seed must be an integer, not {self.seed!r}")
        workers: Any = self.workers
        if not (isinstance(workers, Integral) and int(workers) >= 1):
            raise ModelError(f"workers must be a whole number from 1 up, not {workers!r}")
        if self.executor is None and self.workers > MOST_PROCESSES:
            raise ModelError(f"workers can be at most {MOST_PROCESSES:,} without an executor")
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise ModelError(
                f"executor must be from concurrent.futures, or a Dask client, not {self.executor!r}"
            )
        for name, choices in CHOICES.items():
            choice = getattr(self, name)
            if choice not in (None, *choices) and not (callable(choice) and name != "inference"):
                raise ModelError(f"{name} must be one of {', '.join(choices)}, not {choice!r}")

    @property
    def parallel(self) -> bool:
        return self.workers > 1 or self.executor is not None

    @property
    def settings(self) -> Settings:
        return Settings(self.inference, self.select, self.order, self.tuning)


def whole(name: str, number: Any, least: int = 0) -> int | None:
    """A keyword that is a count, or else None."""
    if number is not None and not (isinstance(number, Integral) and int(number) >= least):
        raise ModelError(f"{name} must be a whole number from {least} up, not {number!r}")
    return None if number is None else int(number)


def _misplaced(name: str, backend: Any, shared: list[str], own: Collection[str]) -> str:
    """What to say of a keyword that this backend does not take."""
    from difflib import get_close_matches

    if takers := [repr(each) for each in BACKENDS if name in backend_named(each).keywords]:
        instead = f"; {backend}'s own are {', '.join(own)}" if 0 < len(own) <= LISTED else ""
        return f"the keyword {name!r} needs backend={' or '.join(takers)}{instead}"
    if len(own) <= LISTED:
        known = ", ".join([*shared, *own])
    elif nearest := get_close_matches(name, [*shared, *own], 1, 0.7):
        return f"unknown keyword {name!r}; did you mean {nearest[0]!r}?"
    else:
        known = f"{', '.join(shared)} and the {len(own)} of its own that the manual points to"
    return f"unknown keyword {name!r}; with backend={backend!r} they are {known}"
