"""Running a student's function on small cases, and reporting the smallest that it fails.

Cases are tried smallest first. Failures are then shrunk until nothing can be taken from them. A
call that does not stop is a failure too, and is shown as it was found.
"""

import random
import textwrap
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self, TypeVar

from cspkit.backends.textbook.endless import Endless, Watch
from cspkit.backends.user_heuristics import name_of
from cspkit.errors import ModelError
from cspkit.model.model import Model

KEPT_DEFAULT = "A default such as [] is made once, so each call sees what earlier calls put in it."

MOST_SHRUNK = 10  # failures, of which the smallest is shown
LONGEST_FAULT = 1_000  # characters, as it may quote whatever the function returned or raised

# For one call. Each is far more than the largest case needs.
MOST_LINES = 100_000
MOST_SECONDS = 10


class Shrinkable(Protocol):
    """A case. It prints as it is shown to the student."""

    @property
    def model(self) -> Model: ...

    @property
    def size(self) -> tuple[int, ...]: ...

    def reductions(self) -> Iterator[Self]: ...


AnyCase = TypeVar("AnyCase", bound=Shrinkable)


@dataclass(frozen=True)
class Verdict:
    """True if the function passed. Otherwise `model` is the smallest case that it failed."""

    passed: bool
    message: str
    model: Model | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


class Stuck(BaseException):
    """A failure that is too slow to shrink: `args` are the case and the fault.

    It is not an `Exception`, so that the student's own `except` lets it through.
    """


def watched(
    call: Callable[..., Any], function: Callable[..., Any] | None = None, lines: int = MOST_LINES
) -> Watch:
    """One call of a student's `function`, which raises `Endless` if it goes on too long."""
    deadline = time.perf_counter() + MOST_SECONDS
    return Watch(call, function or call, lines, lambda: time.perf_counter() > deadline)


def without(items: tuple[Any, ...], place: int) -> tuple[Any, ...]:
    return items[:place] + items[place + 1 :]


def one_value_fewer(lists: tuple[tuple[Any, ...], ...]) -> Iterator[tuple[tuple[Any, ...], ...]]:
    """Each way to take a value from one of the lists, and leave none empty."""
    for at, own in enumerate(lists):
        for place in range(len(own)) if len(own) > 1 else ():
            yield (*lists[:at], without(own, place), *lists[at + 1 :])


def judged(
    function: Callable[..., Any],
    judge: Callable[[AnyCase], str | None],
    form: str,
    cases: Sequence[AnyCase],
) -> Verdict:
    """`judge` says what is wrong on a case, if anything. `form` is the function's first line."""
    if not callable(function):
        raise ModelError(f"pass the function itself, without calling it, not {function!r}")
    name = name_of(function)
    failure = _smallest_failure(partial(_fault_on, function, judge, form), cases)
    if failure is None:
        return Verdict(True, f"Passed: {name} is right on all {len(cases)} cases.")
    case, fault = failure
    shown = textwrap.indent(str(case), "    ")
    fault = fault[:LONGEST_FAULT] + "…" * (len(fault) > LONGEST_FAULT)
    defaults = getattr(function, "__defaults__", None) or ()
    if any(isinstance(each, list | dict | set) and each for each in defaults):
        fault += f"\n{KEPT_DEFAULT}"
    return Verdict(False, f"Failed: {name} goes wrong on\n{shown}\n{fault}", case.model)


def passes(
    function: Callable[..., Any], judge: Callable[[AnyCase], str | None], cases: Sequence[AnyCase]
) -> bool:
    """As `judged`, but with no search for a small failure."""
    try:
        return not any(_fault_on(function, judge, "", case) for case in cases)
    except Stuck:
        return False


def _fault_on(
    function: Callable[..., Any], judge: Callable[[AnyCase], str | None], form: str, case: AnyCase
) -> str | None:
    state = random.getstate()
    random.seed(repr(case))  # so that a function that draws at random gets the same mark twice
    try:
        return judge(case)
    except Endless as endless:
        fault = f"It does not stop: look at the loop around line {endless.line}."
        raise Stuck(case, fault) from None
    except (RecursionError, MemoryError) as error:
        raise Stuck(case, _raised(error, function, form)) from None
    except (Exception, SystemExit) as error:
        return _raised(error, function, form)
    finally:
        random.setstate(state)


def _smallest_failure(
    fault_on: Callable[[AnyCase], str | None], cases: Sequence[AnyCase]
) -> tuple[AnyCase, str] | None:
    """A fault stays with its case: a function that keeps state may not make it a second time."""

    def failures(among: Iterator[AnyCase]) -> Iterator[tuple[AnyCase, str]]:
        return ((case, fault) for case in among if (fault := fault_on(case)))

    found: list[tuple[AnyCase, str]] = []
    try:
        for _, failure in zip(range(MOST_SHRUNK), failures(iter(cases)), strict=False):
            found.append(failure)
            while smaller := next(failures(found[-1][0].reductions()), None):
                found[-1] = smaller
    except Stuck as stuck:
        found.append(stuck.args)
    return min(found, key=lambda failure: failure[0].size, default=None)


def _raised(error: BaseException, function: Callable[..., Any], form: str) -> str:
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [f" at line {line}" for frame, line in frames if frame.f_code.co_filename == file]
    if isinstance(error, ModelError) and not lines:  # its answer or its form was refused
        return f"{error}."
    fault = f"It raises {type(error).__name__}{''.join(lines[-1:])}"
    fault += f": {error}" * (str(error) not in ("", "None"))
    if isinstance(error, TypeError) and not lines:
        return f"{fault}\nWrite it as {form}."
    return fault
