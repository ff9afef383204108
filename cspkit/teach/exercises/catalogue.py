"""The exercises that can be set by name, and the starter file that states them."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.model import Model
from cspkit.teach.exercises.algorithm_x import check_algorithm_x
from cspkit.teach.exercises.backtracking import check_backtrack
from cspkit.teach.exercises.checkers import (
    check_ac3,
    check_forward_check,
    check_order,
    check_revise,
    check_select,
)
from cspkit.teach.exercises.min_conflicts import check_min_conflicts
from cspkit.teach.exercises.propagators import check_prune
from cspkit.teach.exercises.verdicts import Verdict


@dataclass(frozen=True)
class Exercise:
    """`form` is the function's name and parameters, and `task` what the student is told."""

    name: str
    form: str
    task: str
    check: Callable[[Any], Verdict]

    def __post_init__(self) -> None:
        if not (self.function.isidentifier() and self.form.endswith(")") and callable(self.check)):
            raise ModelError(
                "write Exercise(name, form, task, check), with a form such as 'prune(domains)', "
                "and a function that checks the student's"
            )

    @property
    def function(self) -> str:
        return self.form.partition("(")[0]


def _check_sum(strength: str, prune: Callable[..., Any]) -> Verdict:
    model = Model()
    x, y, z = (model.var(name, range(-2, 5)) for name in "xyz")
    return check_prune(prune, x + y == z, strength)


_SUM = (
    "`domains` holds the values left to the integers x, y and z, in that order, and x + y == z. "
    "Return a list of the values to keep for each, and lose no solution. It is called again until "
    "it removes nothing."
)
_LISTED = [
    Exercise(
        "revise",
        "revise(domains, arc)",
        "Remove from domains[arc.variable] each value that no value of arc.other allows. Return "
        "whether any was removed.",
        check_revise,
    ),
    Exercise(
        "ac3",
        "ac3(domains, queue, revise)",
        "Make every arc consistent by AC-3. `queue` is a deque of all the arcs, and "
        "revise(domains, arc) is a right one. Return False if a domain becomes empty, and "
        "otherwise True.",
        check_ac3,
    ),
    Exercise(
        "forward-check",
        "forward_check(variable, value, domains, arcs)",
        "The variable has just been given the value. Remove from its neighbours' domains the "
        "values that this rules out, and no others. Return False if a domain becomes empty, and "
        "otherwise True.",
        check_forward_check,
    ),
    Exercise(
        "backtrack",
        "backtrack(assignment, domains, arcs)",
        "Search by backtracking, in any order and with any inference. `assignment` is an empty "
        "dict at first. Return a solution, as a dict from each variable to its value, or None if "
        "there is none.",
        check_backtrack,
    ),
    Exercise(
        "mrv",
        "select(domains, arcs)",
        "Return a variable that has the fewest values left.",
        partial(check_select, rule="mrv"),
    ),
    Exercise(
        "mrv-degree",
        "select(domains, arcs)",
        "Of the variables that have the fewest values left, return one that is in the most "
        "constraints.",
        partial(check_select, rule="mrv-degree"),
    ),
    Exercise(
        "lcv",
        "order(variable, domains, arcs)",
        "Return the variable's values, beginning with the one that rules out the fewest of its "
        "neighbours' values. A value that two constraints rule out counts once.",
        check_order,
    ),
    Exercise(
        "min-conflicts",
        "min_conflicts(assignment, domains, arcs, steps)",
        "`assignment` is a dict with a value for every variable. Repair it in place, until it is a "
        "solution or `steps` steps have been taken. A step picks at random a variable that is in a "
        "broken constraint, and gives it a value that breaks the fewest constraints, which may be "
        "the value that it has. Return whether the assignment ends as a solution.",
        check_min_conflicts,
    ),
    Exercise(
        "algorithm-x",
        "algorithm_x(items, options)",
        "`items` is a set, and `options` a dict from each option's name to its set of items. By "
        "Algorithm X, return or yield every exact cover once, as a list of the options' names.",
        check_algorithm_x,
    ),
    Exercise(
        "prune-bounds",
        "prune(domains)",
        f"{_SUM} It must reach bounds consistency, or better.",
        partial(_check_sum, "bounds"),
    ),
    Exercise(
        "prune-domain",
        "prune(domains)",
        f"{_SUM} It must reach domain consistency: every value kept is part of a solution.",
        partial(_check_sum, "domain"),
    ),
]
EXERCISES = {each.name: each for each in _LISTED}

_ARCS = """

`domains` is a dict from each variable's name to the list of its values. Each constraint joins
two variables and has two arcs, one each way. Two variables may share several constraints.

    arc.variable, arc.other           the two ends of an arc
    arc.allows(value, other_value)    may arc.variable and arc.other take these values?
    arc.dependents                    the arcs to revise again when this one removes a value\
"""
_SELF_CHECK = """\
if __name__ == "__main__":  # run this file to check your answers
    from cspkit import teach
"""


def exercise_named(name: str | Exercise) -> Exercise:
    if isinstance(name, Exercise):
        return name
    if (found := EXERCISES.get(str(name).lower().replace("_", "-"))) is None:
        raise ModelError(f"there is no exercise {name!r}; choose from {', '.join(EXERCISES)}")
    return found


def check(exercise: str | Exercise, function: Callable[..., Any]) -> Verdict:
    """The verdict that grading would give."""
    return exercise_named(exercise).check(function)


def starter(exercises: Iterable[str | Exercise]) -> str:
    """A Python file to hand out, with a function to write for each exercise.

    Running it checks the answers, but for those to a teacher's own exercises.
    """
    chosen = list(map(exercise_named, exercises))
    by_function: dict[str, list[Exercise]] = {}
    for each in chosen:
        by_function.setdefault(each.function, []).append(each)
    on_arcs = any("arc" in same[0].form or name == "ac3" for name, same in by_function.items())
    parts = [
        f'"""Write these functions, and keep their names and parameters.{_ARCS * on_arcs}\n"""'
    ]
    for same in by_function.values():
        tasks = (f"{each.name}: {each.task}" for each in same)
        comments = (textwrap.indent(textwrap.fill(task, 82), "    # ") for task in tasks)
        parts.append(
            "\n".join([f"def {same[0].form}:", *comments, "    raise NotImplementedError"])
        )
    if known := [each for each in chosen if each in _LISTED]:
        checks = (f'    print(teach.check("{each.name}", {each.function}))' for each in known)
        parts.append("\n".join([_SELF_CHECK, *checks]))
    return "\n\n\n".join(parts) + "\n"
