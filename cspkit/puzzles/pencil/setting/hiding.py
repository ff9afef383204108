"""Hiding the clues that a finished board can spare."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import InputError, NoPuzzle
from cspkit.model.expressions import And, Expression
from cspkit.model.model import freeze
from cspkit.puzzles.pencil.grid import Cell
from cspkit.puzzles.pencil.puzzle import Puzzle
from cspkit.puzzles.pencil.setting.fitting import place_of, stated, unruled, with_clues, wording
from cspkit.puzzles.pencil.setting.setter import Draft, Setter
from cspkit.solving.making.maker import make_puzzle

Hidden = Mapping[Cell, Any]  # what stands in each place once its clue has gone


def spare_at_once(
    setter: Setter, draft: Draft, fewest: int, patience: int, budget: Budget
) -> Hidden | None:
    """On one model, in which each clue is the rules that it adds `at` its place.

    None if a clue changes other rules too. That is not always seen, so the outcome needs proof.
    """
    genre, grid, hidden = setter.genre, draft.grid, setter.hidden(draft)
    orbits = orbits_among(setter, hidden)
    hidden = {place: hidden[place] for orbit in orbits for place in orbit}
    if not hidden:
        return {}
    least = with_clues(grid, hidden)
    base = unruled(genre, least)
    if list(map(list, base.answer)) != list(map(list, draft.answer)):
        return None
    lasting = Counter(map(wording, stated(genre, base, least).constraints))
    problem, common = freeze(stated(genre, base, grid)), []
    own: dict[Any, list[Expression]] = defaultdict(list)
    for rule in problem.constraints:
        if wording(rule) in lasting:
            common.append(rule)
        else:
            own[place_of(rule)].append(rule.condition)
    if not own or not own.keys() <= hidden.keys():
        return None if own else {}
    layers = zip(base.answer, draft.answer, strict=True)
    answer = {unknowns[place]: values[place] for unknowns, values in layers for place in values}
    shown = {**grid.clues, **grid.outside}
    clues = {place: And(*rules) if rules[1:] else rules[0] for place, rules in own.items()}
    try:
        made = make_puzzle(
            replace(problem, constraints=tuple(common)),  # type: ignore[arg-type]
            clues,
            base.answer,
            such_that=answer,
            hide_first=[place for place in clues if setter.hides_first(place, shown[place])],
            symmetry=[[place for place in orbit if place in clues] for orbit in orbits],
            fewest=max(fewest - len(shown) + len(clues), 0),
            patience=patience,
            attempts=1,
            backend="native",
            seed=setter.random.getrandbits(32),
            time_limit=budget.time_left(),
            progress=lambda _: budget.check(),
        )
    except NoPuzzle:
        return None
    return {place: hidden[place] for place in clues if place not in made.shown}


def spare_one_by_one(setter: Setter, draft: Draft, fewest: int, budget: Budget) -> Hidden:
    """For any genre, at the price of a model for each clue."""
    grid, hidden, spared = draft.grid, setter.hidden(draft), dict[Cell, Any]()
    for orbit in orbits_among(setter, hidden):
        trial = spared | {place: hidden[place] for place in orbit}
        if len(grid.clues) + len(grid.outside) - len(trial) >= fewest:
            try:
                puzzle = Puzzle(setter.genre, with_clues(grid, trial))
            except InputError:
                continue
            if puzzle.solve(time_limit=budget.time_left()).unique:
                spared = trial
            budget.check()
    return spared


def orbits_among(setter: Setter, places: Hidden) -> list[tuple[Cell, ...]]:
    """In a random order."""
    orbits = {tuple(setter.orbits[place]) for place in places}
    whole = sorted(x for x in orbits if places.keys() >= set(x))
    setter.random.shuffle(whole)
    return whole
