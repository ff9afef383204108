"""A puzzle's hints: the steps of `csp.hints`, told in the puzzle's own words."""

from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import Any

from cspkit.budget import Budget
from cspkit.model.display import counted, listing
from cspkit.model.evaluate import scope
from cspkit.model.expressions import Comparison, Variable
from cspkit.model.model import freeze
from cspkit.model.problem import Constraint
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.grid import Cell, in_words
from cspkit.puzzles.pencil.hint import Hint, Sheet
from cspkit.puzzles.pencil.rules import Rule, Rules
from cspkit.puzzles.pencil.searching import answers_of
from cspkit.puzzles.pencil.wording import cells_in_words, places_at
from cspkit.solving.deducing.question import Question
from cspkit.solving.deducing.steps import NO_SOLUTION, Step, by_cases

FEW_CELLS = 4  # in a pair or a block
MOST_PLACES = 4  # that a sentence names for one rule
MOST_STRIKINGS = 6  # different lists of candidates that it spells out


class Hinting:
    def __init__(self, model: Rules, sheet: Sheet) -> None:
        self.model, self.sheet, self.grid = model, sheet, sheet.grid
        self.places: dict[Any, tuple[int, Any]] = {
            x: (kind, place) for kind, each in enumerate(model.answer) for place, x in each.items()
        }
        self.scope = cache(lambda constraint: scope(constraint.condition))
        undecided = dict.fromkeys(self.grid.cells, UNKNOWN)
        self.printed = self._by_variable([each.read(self.grid, undecided) for each in sheet.kinds])
        self.clues = [x == value for x, value in self.printed.items()]
        self.rules = self._rules()

    def _by_variable(self, values: Sequence[Values]) -> dict[Any, int]:
        layers = zip(self.model.answer, values, strict=True)
        return {answer[place]: value for answer, each in layers for place, value in each.items()}

    def _by_place(self, values: Mapping[Variable, Any]) -> list[dict[Any, Any]]:
        layers: list[dict[Any, Any]] = [{} for _ in self.model.answer]
        for variable, value in values.items():
            kind, place = self.places[variable]
            layers[kind][place] = value
        return layers

    def _rules(self) -> list[list[Constraint]]:
        """What is stated under one name at one place is one rule. What only trims the domain of a
        variable joins the clues, since a solver takes it for granted.
        """
        rules: dict[Any, list[Constraint]] = defaultdict(list)
        for each in self.model.constraints:
            if (at := _place(each)) is not None:
                rules[each.label, at].append(each)
            elif len(self.scope(each)) == 1 and self._trims(each):
                self.clues.append(each.condition)
            else:
                rules[each].append(each)
        return list(rules.values())

    def _trims(self, rule: Constraint) -> bool:
        (x,), test = self.scope(rule), rule.condition
        unequal = isinstance(test, Comparison) and test.relation == "!="
        return x not in self.places or (unequal and x.domain.size > 2)

    def _is_slight(self, rule: Sequence[Constraint]) -> bool:
        """Is it too small a matter to have a step for each place where it applies?"""
        most = FEW_CELLS if _place(rule[0]) is None else 1
        return all(len(self._places(each)) <= most for each in rule)

    def hints(self, board: Sequence[Values], budget: Budget) -> Generator[Hint, None, str]:
        known = self._by_variable(board or [{}] * len(self.model.answer))
        problem = freeze(self.model)
        question = Question(problem, self.rules, [*self.places], self.clues, known, budget)
        question.kinds = {n: x[0].label for n, x in enumerate(self.rules) if self._is_slight(x)}
        steps, notes = question.steps(self._shortlisted(budget)), dict[Any, list[int]]()
        known = self.printed | known
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                return str(end.value)
            left = {x: values for x, values in step.left.items() if len(values) > 1}
            known = {x: value for x, value in known.items() if x not in step.wrong} | step.decided
            notes = {x: values for x, values in (notes | left).items() if x not in known}
            lit = sorted({cell for each in step.constraints for cell in self._cells(each)})
            parts = map(self._by_place, (step.decided, left, step.wrong, known, notes))
            yield Hint(self._sentence(step), step, self.sheet, lit, *parts)

    def _shortlisted(self, budget: Budget) -> dict[Any, int] | None:
        """A solution, from a genre that knows a short cut to one."""
        if self.model.doubt is not None:
            with closing(answers_of(self.model, budget, {})) as answers:
                for values in answers:
                    return self._by_variable(values)
        return None

    def _places(self, rule: Constraint) -> list[Any]:
        return [self.places[x][1] for x in self.scope(rule) if x in self.places]

    def _cells(self, rule: Constraint) -> list[Cell]:
        """Where a rule applies: nowhere in particular, if that is most of the grid."""
        grid, at, places = self.grid, _place(rule), self._places(rule)
        if at is not None:
            return sorted({*grid.cells_at(at), *(x for x in places if not isinstance(x[0], tuple))})
        cells = sorted({cell for place in places for cell in grid.cells_at(place)})
        return cells if len(cells) <= max(len(grid.cells) // 2, grid.rows, grid.columns, 4) else []

    def _sentence(self, step: Step) -> str:
        if step.wrong:
            wrong = places_at(self.grid, [self.places[x][1] for x in step.wrong])
            return f"The board is already wrong: rub out what you have put {wrong}."
        if not step.removed:
            return NO_SOLUTION
        uses = defaultdict(list)
        for each in step.constraints:
            if each.label is not None:
                uses[each.label].append(each)
        reasons = [self._reason(label, each) for label, each in uses.items()] or ["the rules hold"]
        return (
            f"{_capital(listing(reasons, None, 'and').replace(') and ', '), and '))}. "
            f"{_capital(by_cases(step.cases)) or 'So '}{self._conclusion(step)}."
        )

    def _reason(self, label: str, uses: Sequence[Constraint]) -> str:
        """A rule's name, and where it is used."""
        if isinstance(uses[0], Rule) and uses[0].is_lemma:
            label += ", as the other rules imply"
        places = list(dict.fromkeys(filter(None, map(self._where, uses))))
        if len(places) > MOST_PLACES:
            places = [f"in {len(places)} places"]
        return f"{label} ({'; '.join(places)})" if places else label

    def _where(self, rule: Constraint) -> str:
        grid, at = self.grid, _place(rule)
        cells = self._cells(rule) if at is None else sorted(grid.cells_at(at))
        if len(cells) > 1 and cells in grid.lines:
            (row, column), (last, _) = cells[0], cells[-1]
            return f"row {row + 1}" if row == last else f"column {column + 1}"
        words = cells_in_words(cells)
        return f"round {in_words(cells[len(cells) // 2])}" if words.count(";") > 1 else words

    def _conclusion(self, step: Step) -> str:
        decided, struck = defaultdict(list), defaultdict(list)
        for variable, gone in step.removed.items():
            (kind, place), left = self.places[variable], step.left[variable]
            if len(left) == 1:
                decided[kind, left[0]].append(place)
            elif len(gone) <= len(left):
                struck[kind, f"rule out {listing(gone, 8)}"].append(place)
            else:
                struck[kind, f"allow only {listing(left, 8, 'or')}"].append(place)
        kinds, grid = self.sheet.kinds, self.grid
        order = sorted(decided, key=lambda key: (key[1] == kinds[key[0]].unmarked, key))
        parts = [kinds[kind].advice(grid, value, decided[kind, value]) for kind, value in order]
        if len(struck) > MOST_STRIKINGS:
            parts.append(
                f"rule out candidates in {counted(sum(map(len, struck.values())), 'place')}"
            )
        else:
            parts += [f"{words} {places_at(grid, places)}" for (_, words), places in struck.items()]
        return ". ".join([parts[0], *map(_capital, parts[1:])])


def _place(rule: Constraint) -> Cell | None:
    return rule.at if isinstance(rule, Rule) else None


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
