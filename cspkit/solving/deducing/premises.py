"""What a conclusion rests on, so that a person is told that and nothing else.

A run of deductions is gone through from its end. Each one that is needed is tried again without
some of the removals before it, and those that it cannot spare are needed in turn.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from cspkit.engine.rulebook import Rulebook
from cspkit.solving.deducing.finder import CASES, SHORT, Deduction, Finder, Removed, Value

TRIALS = 400  # for one run; after them, whatever bears on a rule is taken to be needed
ROUNDS = 8  # of applying every rule, in following a supposition
MOST_FOLLOWED = 2000  # values of all its rules' variables

Item = TypeVar("Item")
Premise = tuple[int, set[int]]  # codes that a variable has lost
Link = tuple[int, dict[int, int]]  # a rule, and the codes that it decides


def _shows(book: Rulebook, step: Deduction, premises: list[Premise], wanted: Removed) -> bool:
    """With nothing `wanted`, it has to find a contradiction."""
    if not book.given(step.rules, premises):
        return True
    effort = CASES * (step.cases > 1)
    return bool(wanted) and all(
        step.cases and book.refute(id, code, effort)
        for id, codes in wanted.items()
        for code in sorted(codes.intersection(book.known.values(id)))
    )


def _fewest(items: list[Item], enough: Callable[[list[Item]], bool]) -> list[Item]:
    """Drop those that can be spared, the later ones first, by halves (Junker's QuickXplain)."""

    def among(kept: list[Item], doubtful: list[Item], changed: bool) -> list[Item]:
        if changed and enough(kept):
            return []
        if len(doubtful) < 2:
            return doubtful
        early, late = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        late = among(kept + early, late, True)
        return among(kept + late, early, bool(late)) + late

    return among([], items, bool(items))


class _Run:
    """Deductions that follow one from another, from the book's root and the premises `granted`."""

    def __init__(self, book: Rulebook, steps: Sequence[Deduction], granted: list[Premise]) -> None:
        self.book, self.steps, self.granted = book, steps, granted
        self.needed: Removed = {}
        self.trials = TRIALS

    def parts(self, wanted: Removed) -> list[Removed]:
        """What each step but the last must remove, for the last to show what is wanted."""
        parts: list[Removed] = []
        self._support(len(self.steps) - 1, wanted)
        for place in reversed(range(len(self.steps) - 1)):
            removed = self.steps[place].removed.items()
            parts.append({x: both for x, y in removed if (both := y & self.needed.get(x, set()))})
            if parts[-1]:
                self._support(place, parts[-1])
        return parts[::-1]

    def _support(self, place: int, wanted: Removed) -> None:
        book, step = self.book, self.steps[place]
        book.choose([])
        scope = {id for rule in step.rules for id in book.open_in(rule)}.union(wanted)
        sure, offers = list(self.granted), list[list[Premise]]()
        for earlier in self.steps[:place]:
            offer: list[Premise] = []
            for id, codes in earlier.removed.items():
                if id in scope:
                    (sure if codes <= self.needed.get(id, set()) else offer).append((id, codes))
            offers += [offer] * bool(offer)

        def enough(kept: list[list[Premise]]) -> bool:
            self.trials -= 1
            return self.trials > 0 and _shows(book, step, sum(kept, sure), wanted)

        if offers and len(step.rules) <= SHORT and enough(offers):
            offers = _fewest(offers, enough)
            if len(singly := [[each] for offer in offers for each in offer]) <= TRIALS // 8:
                offers = _fewest(singly, enough)
        for offer in offers:
            for id, codes in offer:
                self.needed.setdefault(id, set()).update(codes)


def to_the_point(finder: Finder) -> Iterator[Deduction]:
    """Its deductions, but one that decides nothing waits until a decision needs it.

    While a deduction is out, the book's root is what the earlier ones have shown.
    """
    book, waiting = finder.book, list[Deduction]()
    bookmark = book.bookmark()
    for found in finder:
        left = {id: finder.left[id] - codes for id, codes in found.removed.items()}
        decided = {id: codes for id, codes in left.items() if len(codes) == 1}
        if not waiting:
            bookmark = book.bookmark()
        if not decided:
            waiting.append(found)
        elif not waiting and len(decided) == len(left):
            yield found
        else:
            book.turn_back(bookmark)
            wanted = {id: set(book.known.values(id)) - codes for id, codes in decided.items()}
            parts = _Run(book, [*waiting, found], []).parts(wanted)
            waiting.append(found)
            for step, part in zip(waiting, [*parts, wanted], strict=True):
                if part:
                    whole = part if step is found else _with_more(book, step, part)
                    yield (told := _unknown(book, replace(step, removed=whole)))
                    finder.settle(told.removed)
            bookmark = book.bookmark()
            waiting = [rest for step in waiting if (rest := _unknown(book, step)).removed]
            for step in waiting:
                finder.settle(step.removed)
    if waiting:
        book.turn_back(bookmark)
        for step in waiting:
            yield step
            finder.settle(step.removed)


def _unknown(book: Rulebook, step: Deduction) -> Deduction:
    """The part of it that is not yet settled."""
    book.choose([])
    rest = {id: codes.intersection(book.known.values(id)) for id, codes in step.removed.items()}
    return replace(step, removed={id: codes for id, codes in rest.items() if codes})


def _with_more(book: Rulebook, step: Deduction, part: Removed) -> Removed:
    """The part that is needed, and what the step says as easily of its variables or values."""
    whole, values = dict(part), set[int]().union(*part.values())
    book.choose(step.rules)
    for id, codes in step.removed.items():
        if more := (codes if id in part else codes & values).difference(book.known.values(id)):
            whole[id] = part.get(id, set()) | more
    return whole


def followed(book: Rulebook, rules: list[int], value: Value) -> list[Link]:
    """How supposing the value leads, by propagation, to the failure of the last link's rule."""
    book.choose([])
    scope = {id for rule in rules for id in book.open_in(rule)}
    width = sum(size for *_, size in map(book.known.bounds, scope))
    if value[0] not in scope or width > MOST_FOLLOWED:
        return []
    left = {id: set(book.known.values(id)) for id in scope}
    supposed = [(value[0], left[value[0]] - {value[1]})]
    left[value[0]] = {value[1]}
    steps: list[Deduction] = []
    for _ in range(ROUNDS):
        premises = [*supposed, *(each for step in steps for each in step.removed.items())]
        for rule in rules:
            if not book.given([rule], premises):
                parts = _Run(book, [*steps, Deduction([rule])], supposed).parts({})
                used = (Deduction(x.rules, part) for x, part in zip(steps, parts, strict=True))
                return _links(book, [*(x for x in used if x.removed), Deduction([rule])], supposed)
            lost = {id: left[id].difference(book.known.values(id)) for id in book.narrowed()}
            if lost := {id: codes for id, codes in lost.items() if 0 < len(codes) < len(left[id])}:
                left |= {id: left[id] - codes for id, codes in lost.items()}
                steps.append(Deduction([rule], lost))
    return []


def _links(book: Rulebook, steps: list[Deduction], supposed: list[Premise]) -> list[Link]:
    """Gone through again, so that no link decides anything by way of a step that was dropped."""
    premises, links = list(supposed), list[Link]()
    for step in steps:
        (rule,) = step.rules
        if not book.given([rule], premises):
            return [*links, (rule, {})]
        left = {id: book.known.values(id) for id in step.removed}
        links.append((rule, {id: codes[0] for id, codes in left.items() if len(codes) == 1}))
        book.choose([])
        premises += [(id, set(book.known.values(id)).difference(left[id])) for id in left]
    return []
