"""Knuth's Algorithm X ("Dancing Links", 2000), written to be watched.

Invariant: `column[item]` holds the options that could still cover the item. Covering an item
hides its options from every other column; its own column is left alone, and that is how they find
their way back. The `dlx` backend does the same with linked lists, where these are sets.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from cspkit.backends.base import Query, Settings
from cspkit.backends.textbook.backtracking import Search, run
from cspkit.backends.textbook.events import Event, Steps, event
from cspkit.budget import Budget, Stats
from cspkit.model.display import listing
from cspkit.model.exact_cover import ExactCover, is_as_made
from cspkit.model.model import Model
from cspkit.teach.recorders.recording import Recording


@dataclass(frozen=True, eq=False)
class Option:
    number: int  # its place among the options
    name: Any
    items: Mapping[Any, Any]  # each with its colour, or None
    label: str

    def __repr__(self) -> str:
        return self.label

    def in_full(self) -> str:
        claims = (f"{item}" if c is None else f"{item}:{c}" for item, c in self.items.items())
        return f"{self.label} ({' '.join(claims)})"


def _named(noun: str, things: Sequence[Any], most: int = 6) -> str:
    plural = "" if len(things) == 1 else "s"
    return f"{noun}{plural} {listing(things, most)}" if things else f"no more {noun}s"


@event
class Choose(Event):
    item: Any
    options: tuple[Option, ...]
    depth: int

    def __str__(self) -> str:
        return f"Choose item {self.item}, with the fewest left: {_named('option', self.options)}"


@event
class Try(Event):
    """A node of the search tree, below `depth` others."""

    item: Any
    option: Option
    depth: int

    def __str__(self) -> str:
        return f"For item {self.item}, try option {self.option.in_full()}"


@event
class Hide(Event):
    item: Any
    option: Option

    def __str__(self) -> str:
        return f"Option {self.option} has item {self.item}: unhook it from its other columns"


@event
class Unhide(Hide):
    def __str__(self) -> str:
        return f"Option {self.option} still points to its neighbours: hook it back in"


@event
class Cover(Event):
    item: Any
    options: tuple[Option, ...]

    def __str__(self) -> str:
        going = _named("option", self.options)
        return f"Item {self.item} is covered: it leaves the matrix, with {going}"


@event
class Purify(Cover):
    """A secondary item took a colour, and the options that disagree were hidden."""

    colour: Any

    def __str__(self) -> str:
        out = _named("option", self.options)
        return f"Item {self.item} takes the colour {self.colour}, which rules out {out}"


@event
class Uncover(Event):
    item: Any
    options: tuple[Option, ...]

    def __str__(self) -> str:
        back = f", with {_named('option', self.options)}" if self.options else ""
        return f"Uncover item {self.item}: it comes back{back}"


@event
class Withdraw(Event):
    option: Option
    depth: int

    def __str__(self) -> str:
        return f"Take option {self.option} back"


@event
class Stuck(Event):
    items: tuple[Any, ...]

    def __str__(self) -> str:
        verb = "has" if len(self.items) == 1 else "have"
        return f"A dead end: {_named('item', self.items)} {verb} no options left"


@event
class Found(Event):
    is_solution = True
    options: tuple[Option, ...]

    @property
    def in_words(self) -> str:
        return _named("option", self.options, 12) if self.options else "0 options"

    def __str__(self) -> str:
        return f"A cover: {self.in_words}"


class Matrix:
    """An exact-cover problem: its `items` are the primary ones, then the secondary."""

    def __init__(self, cover: ExactCover) -> None:
        options = cover.options
        self.primary, self.items = list(cover.primary), [*cover.primary, *cover.secondary]
        labels = [str(name) for name in options]
        numbered = all(isinstance(name, int) for name in options)
        if numbered and len(labels) <= 26 and not set(labels).isdisjoint(map(str, self.items)):
            labels = list(ascii_uppercase)  # "item 1, option 1" would be hard to follow
        self.options = [
            Option(number, name, items, labels[number])
            for number, (name, items) in enumerate(options.items())
        ]
        self.column: dict[Any, set[Option]] = {item: set() for item in self.items}
        for option in self.options:
            for item in option.items:
                self.column[item].add(option)
        self.covered: set[Any] = set()

    def search(self, chosen: tuple[Option, ...], stats: Stats) -> Search:
        uncovered = [item for item in self.primary if item not in self.covered]
        if not uncovered:
            yield Found(chosen)
            return
        item = min(uncovered, key=lambda item: len(self.column[item]))  # the leftmost on a tie
        if not self.column[item]:
            stats.failures += 1
            yield Stuck(tuple(each for each in uncovered if not self.column[each]))
            return
        yield Choose(item, self.options_of(item), len(chosen))
        options = yield from self.cover(item, None)
        for option in options:
            stats.nodes += 1
            yield Try(item, option, len(chosen))
            hidden = {}
            for other, colour in option.items.items():
                if other not in self.covered:
                    hidden[other] = yield from self.cover(other, colour)
            yield self.search((*chosen, option), stats)
            for other in reversed(hidden):
                yield from self.uncover(other, hidden[other])
            yield Withdraw(option, len(chosen))
        yield from self.uncover(item, options)

    def options_of(self, item: Any) -> tuple[Option, ...]:
        return tuple(sorted(self.column[item], key=lambda option: option.number))

    def cover(self, item: Any, colour: Any) -> Steps[tuple[Option, ...]]:
        """Hide the options that have the item, but for those that agree on its colour."""
        options = self.options_of(item)
        hidden = tuple(each for each in options if colour is None or each.items[item] != colour)
        for option in hidden:
            for other in option.items.keys() - {item}:
                self.column[other].remove(option)
            yield Hide(item, option)
        self.covered.add(item)
        yield Cover(item, hidden) if colour is None else Purify(item, hidden, colour)
        return hidden

    def uncover(self, item: Any, hidden: tuple[Option, ...]) -> Steps[None]:
        for option in reversed(hidden):
            for other in option.items.keys() - {item}:
                self.column[other].add(option)
            yield Unhide(item, option)
        self.covered.remove(item)
        yield Uncover(item, hidden)


class CoverRecording(Recording):
    backend, settings, to_the_end = "dlx", "Algorithm X", True

    def __init__(self, model: Any, title: str, stats: Stats, max_events: int) -> None:
        super().__init__(model, title, stats, max_events)
        self.matrix = Matrix(model)

    @staticmethod
    def refusal(model: Model, asked: Collection[str]) -> str | None:
        if isinstance(model, ExactCover) and is_as_made(model):
            once = all(bounds == (1, 1) for bounds in model.primary.values())
            if once and {"time_limit", "seed", "progress"}.issuperset(asked):
                return None
        return (
            "Algorithm X is traced on a csp.ExactCover with no multiplicities, added constraints "
            "or search settings; for this one, leave the backend out"
        )

    def run(self, settings: Settings, query: Query, budget: Budget) -> Iterator[Event]:
        for step in run(self.matrix.search((), budget.stats)):
            yield step
            budget.check()
