"""A step, told in a puzzle's own words: the rules by name and place, and then what to mark."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from cspkit.model.display import counted, listing
from cspkit.model.problem import Constraint
from cspkit.puzzles.pencil.grid import Cell
from cspkit.puzzles.pencil.hint import Sheet
from cspkit.puzzles.pencil.rules import Rule
from cspkit.puzzles.pencil.wording import area_in_words, named, places_at
from cspkit.solving.deducing.finder import COUNTLESS
from cspkit.solving.deducing.steps import NO_SOLUTION, Link, Step

MOST_PLACES = 4  # that a sentence names for one rule
MOST_STRIKINGS = 6  # different lists of candidates that it spells out
MOST_LINKS = 8  # of a chain that it goes through
BEYOND_PEOPLE = 20  # the difficulty at which it no longer pretends to explain

Values = Mapping[Any, int]  # by variable
Candidates = Mapping[Any, list[int]]


@dataclass(frozen=True)
class Teller:
    sheet: Sheet
    places: Mapping[Any, tuple[int, Any]]  # each variable's kind of answer, and its place
    area: Callable[[Constraint], list[Cell]]  # where a rule applies, if anywhere in particular
    # For the step in hand, the regions that each rule adds to.
    grown: Mapping[Constraint, list[list[Cell]]] = field(default_factory=dict)

    def sentence(self, step: Step, known: Values, notes: Candidates) -> str:
        """What is `known` and in the `notes` is as it stands after the step."""
        if step.wrong:
            return f"The board is already wrong: rub out what you have {self._at([*step.wrong])}."
        if not step.removed:
            return NO_SOLUTION

        def conclusion(removed: Candidates) -> str:
            decided = {x: step.decided[x] for x in removed if x in step.decided}
            struck = {x: gone for x, gone in removed.items() if x not in decided}
            return "; ".join([*self._advice(decided), *self._strikings(struck, known, notes)])

        if 2 < len(step.chain) <= MOST_LINKS:
            ((first, value),) = step.chain[0].decided.items()
            rest = {**step.removed, first: [v for v in step.removed[first] if v != value]}
            end = f"rule out {value} {self._at([first])}"
            if not rest[first]:
                del rest[first]
                end = conclusion({first: [value]})
            more = f" By the same rules, {conclusion(rest)}." if rest else ""
            return f"{self._chain(step)} So {end}.{more}"
        whole, reasons = conclusion(step.removed), self._reasons(step.constraints)
        if step.difficulty >= BEYOND_PEOPLE or step.cases >= COUNTLESS:
            return f"No short argument was found here. A long search shows that you must {whole}."
        rules = " ".join(f"{each[:1].upper()}{each[1:]}." for each in reasons)
        if step.cases > 1:
            return f"{rules} So {whole}. Anything else fails, if you try each case."
        several = step.cases and step.difficulty > 1.5
        return f"{rules} So {whole}.{' Anything else leads to a contradiction.' * bool(several)}"

    def _chain(self, step: Step) -> str:
        supposed, *links, broken = step.chain
        parts = []
        for because, alike in groupby(links, self._because):
            decided = {x: value for link in alike for x, value in link.decided.items()}
            parts.append(f"{listing(self._advice(decided), None)}, because {because}")
        reasons = self._reasons(broken.constraints)
        return (
            f"Suppose that you {listing(self._advice(supposed.decided))}. "
            f"Then you must {'; then '.join(parts)}. "
            f"That breaks the rule{'s' * (len(reasons) > 1)} that {' and that '.join(reasons)}."
        )

    def _because(self, link: Link) -> str:
        return listing(self._reasons(link.constraints, plain=True), None)

    def _reasons(self, constraints: Sequence[Constraint], plain: bool = False) -> list[str]:
        """Each rule's name, and where it is used; if `plain`, not where that is only two cells."""
        uses, reasons = defaultdict(list), []
        for each in constraints:
            if each.label is not None:
                uses[each.label].append(each)
        for label, each_use in uses.items():
            areas = [x for x in map(self.area, each_use) if x and not (plain and len(x) == 2)]
            places = list(dict.fromkeys(area_in_words(self.sheet.grid, x) for x in areas))
            if len(places) > MOST_PLACES:
                places = [f"in {len(places)} places"]
            asides = [", ".join(places)] if places else []
            if heads := [named(x[0]) for each in each_use for x in self.grown.get(each, ())]:
                asides = [f"the region{'s' * (len(heads) > 1)} at {listing(heads, MOST_PLACES)}"]
            if isinstance(each_use[0], Rule) and each_use[0].is_lemma:
                asides.append("the other rules imply this")
            reasons.append(f"{label} ({'; '.join(asides)})" if asides else label)
        return reasons or ["the rules must hold"]

    def _advice(self, values: Values) -> list[str]:
        """Marks come before what is to be left empty."""
        kinds, places = self.sheet.kinds, defaultdict(list)
        for variable, value in values.items():
            kind, place = self.places[variable]
            places[value == kinds[kind].unmarked, kind, value].append(place)
        return [
            kinds[kind].advice(self.sheet.grid, value, each)
            for (_, kind, value), each in sorted(places.items())
        ]

    def _strikings(self, struck: Candidates, known: Values, notes: Candidates) -> list[str]:
        """By place, or by value where that names fewer places."""
        by_place, by_value = defaultdict(list), defaultdict(list)
        for x, gone in struck.items():
            if len(gone) <= len(notes[x]):
                by_place[f"rule out {listing(gone, 8)}"].append(x)
            else:
                by_place[f"allow only {listing(notes[x], 8, 'or')}"].append(x)
            for value in gone:
                by_value[value].append(x)
        ways = [list(by_place.items())]
        if len(by_value) <= MOST_STRIKINGS:
            ways.append([])
            # That a number has no second place goes without saying, if there is other news.
            placed: list[tuple[str, list[Any]]] = []
            for value, variables in sorted(by_value.items()):
                homes = [
                    x
                    for x in self.places
                    if value in ([known[x]] if x in known else notes.get(x, x.domain))
                ]
                few = 0 < len(homes) < len(variables)
                (placed if few and not homes[1:] and homes[0] in known else ways[-1]).append(
                    (f"allow {value} only", homes) if few else (f"rule out {value}", variables)
                )
            ways[-1] = ways[-1] or placed
        told = ([f"{words} {self._at(each)}" for words, each in way] for way in ways)
        shortest = min(told, key=lambda parts: sum(map(len, parts)))
        if len(shortest) > MOST_STRIKINGS:
            return [f"rule out candidates in {counted(len(struck), 'place')}"]
        return shortest

    def _at(self, variables: Sequence[Any]) -> str:
        return places_at(self.sheet.grid, [self.places[x][1] for x in variables])
