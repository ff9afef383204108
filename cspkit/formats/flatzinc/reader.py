"""A FlatZinc file as a model, and its solutions as the FlatZinc specification writes them."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from cspkit.budget import uncollected
from cspkit.errors import InputError, ModelError
from cspkit.formats.flatzinc import search
from cspkit.formats.flatzinc.syntax import Item, Malformed, Output, Program, Unknown, parse
from cspkit.formats.flatzinc.terms import Translation, unknowns_in
from cspkit.formats.statement import Statement, check_parameters
from cspkit.model.expressions import Variable, leaves
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Constraint
from cspkit.model.solution import Solution
from cspkit.model.walk import bottom_up

LABELS = ("mzn_constraint_name", "mzn_expression_name", "constraint_name", "expression_name")


def read(text: str, source: str, parameters: Mapping[str, Any]) -> Statement:
    check_parameters(parameters, ["free"], source)
    model = FlatModel(text, source, free=bool(parameters.get("free")))
    return Statement(model, model.show, values=model.values, on=model.on, doubt=model.doubt)


class FlatModel(Model):
    """Its variables have the names that the MiniZinc model shows, such as `q[1]`.

    With `free`, the search annotations are left out.
    """

    def __init__(self, text: str, source: str, free: bool = False) -> None:
        super().__init__()
        with uncollected():
            program = parse(text, source)
            goal = program.goal
            assert goal is not None
            annotations = () if free else goal.annotations
            names = _names(program, annotations)
            translation = Translation(program, self, names, source)
            for item, condition in translation.conditions():
                self._constraints.append(Constraint(condition, *_origin(item, source)))
        try:
            self._outputs = [_in_terms(output, translation) for output in program.outputs]
            for objective in goal.arguments:
                is_bool = type(objective) is bool or getattr(objective, "sort", "") == "bool"
                term = translation.term("bool" if is_bool else "int", objective)
                optimise = self.maximize if goal.name == "maximize" else self.minimize
                optimise(translation.values.get(objective, term))
            search.follow(annotations, translation)
        except (Malformed, ModelError) as error:
            raise InputError(str(error), source, goal.line) from None
        shown = {x for output in program.outputs for x in unknowns_in(output.value)}
        self._assumed = translation.assumed
        # Solutions that show the same are one, which needs no care if what is shown decides all.
        self.on: list[Variable] | None = None
        if not shown.issuperset(translation.free):
            self.on = list(leaves(translation.terms[x] for x in program.unknowns if x in shown))

    def doubt(self, best: Solution) -> str | None:
        """Why the best solution within the bounds that were assumed may not be the best of all."""
        objective = freeze(self).objective if self._assumed else None
        if objective is None:
            return None
        value, used = best[objective.expression], set(bottom_up(objective.expression))
        for x, bound in self._assumed.items():
            if 2 * abs(best[x]) > bound and (x in used or 2 * abs(value) > bound):
                return f"{x} is near the bound that was assumed, so there may be no best value"
        return None

    def values(self, solution: Solution) -> dict[str, Any]:
        """By the file's names. An array is nested lists, and a set is a frozenset."""
        found = {}
        for name, items, axes in self._outputs:
            listed = np.fromiter((_value(item, solution) for item in items), object, len(items))
            found[name] = listed.reshape([len(axis) for axis in axes or ()]).tolist()
        return found

    def show(self, solution: Solution) -> str:
        lines = []
        for name, items, axes in self._outputs:
            text = ", ".join(_written(_value(item, solution)) for item in items)
            if axes is not None:
                spans = "".join(f"{axis.start}..{axis.stop - 1}, " for axis in axes)
                text = f"array{len(axes)}d({spans}[{text}])"
            lines.append(f"{name} = {text};")
        return "\n".join(lines)


def _names(program: Program, annotations: Any) -> dict[Unknown, str]:
    """Of the variables that are shown or searched on."""
    names = {value: name for name, value, _ in program.outputs[::-1] if type(value) is Unknown}
    for name, values, axes in program.outputs:
        places = product(*axes) if axes is not None and values else ()
        for place, value in zip(places, values if axes else (), strict=False):
            if type(value) is Unknown:
                names.setdefault(value, f"{name}[{','.join(map(str, place))}]")
    return {x: x.name for x in unknowns_in(annotations)} | names


def _origin(item: Item, source: str) -> tuple[str | None, str, int]:
    """Its name, file and line. A path, if MiniZinc kept them, starts in the user's model."""
    label, place = None, None
    for name, arguments in item.annotations:
        if arguments and isinstance(text := arguments[0], str):
            if name in LABELS:
                label = text
            elif name == "mzn_path" and place is None:
                file, _, rest = text.partition("|")
                line = rest.partition("|")[0]
                place = (file, int(line)) if file and line.isdecimal() and len(line) < 10 else None
    return label, *(place or (source, item.line))


def _in_terms(output: Output, translation: Translation) -> Output:
    """With a list of items for a value: constants, and pairs of a sort and its term."""
    values = output.value if output.axes is not None else [output.value]
    if not all(isinstance(x, Unknown | int | float | range | frozenset) for x in values):
        raise Malformed(f"{output.name} holds something that cannot be shown")
    items = [(x.sort, translation.terms[x]) if type(x) is Unknown else x for x in values]
    return output._replace(value=items)


def _value(item: Any, solution: Solution) -> Any:
    if type(item) is not tuple:
        return frozenset(item) if type(item) is range and not item[1000:] else item
    sort, term = item
    if sort == "set":
        return frozenset(member for member, inside in term.items() if solution[inside])
    return bool(solution[term]) if sort == "bool" else solution[term]


def _written(value: Any) -> str:
    if isinstance(value, frozenset) and (not value or max(value) - min(value) >= len(value)):
        return f"{{{','.join(map(str, sorted(value)))}}}"
    if isinstance(value, frozenset):
        return f"{min(value)}..{max(value)}"
    return f"{value.start}..{value.stop - 1}" if isinstance(value, range) else str(value).lower()
