"""A puzzle's hints: the steps of `csp.hints`, by the rules and places that a person sees."""

import math
from collections import Counter, defaultdict
from collections.abc import Generator, Hashable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from typing import Any

from cspkit.budget import Budget
from cspkit.model.constraints.graphs import Regions, pieces
from cspkit.model.evaluate import evaluate, scope
from cspkit.model.expressions import Comparison, Constant, Expression, Variable
from cspkit.model.model import freeze
from cspkit.model.problem import Constraint
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.givens import as_ruled
from cspkit.puzzles.pencil.grid import Cell
from cspkit.puzzles.pencil.hint import Hint, Sheet
from cspkit.puzzles.pencil.rules import Rule, Rules
from cspkit.puzzles.pencil.searching import answers_of
from cspkit.puzzles.pencil.sentences import Teller
from cspkit.solving.deducing.question import Question
from cspkit.solving.deducing.steps import Step

FEW_CELLS = 4  # in a pair or a block


class Hinting:
    def __init__(self, model: Rules, sheet: Sheet) -> None:
        self.model, self.sheet, self.grid = model, sheet, sheet.grid
        self.places: dict[Any, tuple[int, Any]] = {
            x: (kind, place) for kind, each in enumerate(model.answer) for place, x in each.items()
        }
        self.scope = cache(lambda constraint: scope(constraint.condition))
        self.edge_scopes = cache(lambda constraint: [*map(scope, constraint.condition.operands)])
        undecided = dict.fromkeys(self.grid.cells, UNKNOWN)
        kinds = as_ruled(sheet.kinds, model)
        self.printed = self._by_variable([each.read(self.grid, undecided) for each in kinds])
        self.clues: list[Expression] = []
        self.rules = self._rules()
        self.clues += [x == value for x, value in self.printed.items()]
        self.on_helpers = {n for n, x in enumerate(self.rules) if not any(map(self._places, x))}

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
        variable, or keeps a clue's own cell empty, joins the clues: a solver takes it for granted.
        """
        rules: dict[Any, list[Constraint]] = defaultdict(list)
        struck = Counter(
            x for each in self.model.constraints if (x := self._struck(each)) is not None
        )
        for each in self.model.constraints:
            if (at := _place(each)) in self.grid.clues and (blank := self._blank(each, at)):
                self.printed |= blank
            elif at is not None:
                rules[each.label, at].append(each)
            elif len(self.scope(each)) == 1 and self._trims(each, struck):
                self.clues.append(each.condition)
            else:
                rules[each].append(each)
        return list(rules.values())

    def _blank(self, rule: Constraint, at: Any) -> dict[Any, int]:
        """The variable at this cell that the rule says has no mark, if that is all that it says."""
        test = rule.condition
        if isinstance(test, Comparison) and test.relation == "==" and test.left in self.places:
            kind, place = self.places[test.left]
            none = self.sheet.kinds[kind].unmarked
            if isinstance(test.right, Constant) and test.right.value == none is not None:
                if at == place or (at in place and place not in self.grid.parted):
                    return {test.left: none}
        return {}

    def _struck(self, rule: Constraint) -> Variable | None:
        """The variable of a rule that only takes one value from it."""
        unequal = isinstance(rule.condition, Comparison) and rule.condition.relation == "!="
        return self.scope(rule)[0] if unequal and len(self.scope(rule)) == 1 else None

    def _trims(self, rule: Constraint, struck: Mapping[Variable, int]) -> bool:
        """Not if a part of the answer might be decided so, for then no step would tell of it."""
        (x,) = self.scope(rule)
        return x not in self.places or (self._struck(rule) is x and x.domain.size > struck[x] + 1)

    def _is_slight(self, rule: Sequence[Constraint]) -> bool:
        """Is it too small a matter to have a step for each place where it applies?"""
        most = FEW_CELLS if _place(rule[0]) is None else 1
        return all(len(self._places(each)) <= most for each in rule)

    def _count(self, kinds: Mapping[int, Hashable], rules: list[int]) -> float:
        """Uses of a slight rule are nearly one idea. A rule on helpers alone says nothing without
        another that ties them to the answer, so that one is not counted.
        """
        ideas = sum(map(math.sqrt, Counter(kinds.get(rule, rule) for rule in rules).values()))
        return max(ideas - (not self.on_helpers.isdisjoint(rules)), 1)

    def hints(self, board: Sequence[Values], budget: Budget) -> Generator[Hint, None, str]:
        known = self._by_variable(board or [{}] * len(self.model.answer))
        problem = freeze(self.model)
        question = Question(problem, self.rules, [*self.places], self.clues, known, budget)
        question.kinds = {n: x[0].label for n, x in enumerate(self.rules) if self._is_slight(x)}
        question.count, question.sparing = partial(self._count, question.kinds), True
        steps, notes = question.steps(self._shortlisted(budget)), dict[Any, list[int]]()
        known, teller = known | self.printed, Teller(self.sheet, self.places, self._area)
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                return str(end.value)
            left = {x: values for x, values in step.left.items() if len(values) > 1}
            rubbed_out = step.wrong.keys() - self.printed.keys()
            known = {x: value for x, value in known.items() if x not in rubbed_out} | step.decided
            notes = {x: values for x, values in (notes | left).items() if x not in known}
            grown = {each: self._grown(each, step, known) for each in step.constraints}
            lit = {cell for each in step.constraints for cell in self._cells(each)}
            lit.update(cell for regions in grown.values() for each in regions for cell in each)
            for x in (x for link in step.chain for x in link.decided) if lit else step.removed:
                lit.update(self.grid.cells_at(self.places[x][1]))
            parts = map(self._by_place, (step.decided, left, step.wrong, known, notes))
            sentence = replace(teller, grown=grown).sentence(step, known, notes)
            yield Hint(sentence, step, self.sheet, sorted(lit), *parts)

    def _grown(self, rule: Constraint, step: Step, known: Mapping[Any, int]) -> list[list[Cell]]:
        """Those of a rule's `Regions` that the step adds to. Each begins with a cell to name."""
        if not isinstance(test := rule.condition, Regions) or step.chain:
            return []
        joins = zip(test.edges, test.operands, self.edge_scopes(rule), strict=False)
        joined = {
            edge: any(x in step.decided for x in variables)
            for edge, join, variables in joins
            if all(x in known for x in variables) and evaluate(join, known.__getitem__)
        }
        piece = pieces(test.size, joined)
        regions: dict[int, list[Any]] = {piece[u]: [] for (u, _), new in joined.items() if new}
        for node, cell in enumerate(test.nodes):
            if piece[node] in regions and cell in self.grid.cells:
                regions[piece[node]].append(cell)
        fresh = {self.places[x][1] for x in step.decided}
        return sorted(
            sorted(cells, key=lambda cell: (cell in fresh, cell not in self.grid.clues, cell))
            for cells in regions.values()
            if cells
        )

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

    def _area(self, rule: Constraint) -> list[Cell]:
        return self._cells(rule) if (at := _place(rule)) is None else self.grid.cells_at(at)


def _place(rule: Constraint) -> Cell | None:
    return rule.at if isinstance(rule, Rule) else None
