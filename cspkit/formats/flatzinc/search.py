"""Search annotations, as advice to a model. One that is not known gets a warning."""

import warnings
from collections.abc import Iterable
from typing import Any

from cspkit.formats.flatzinc.syntax import Call, Malformed, Unknown
from cspkit.formats.flatzinc.terms import Translation

SELECT = {
    "input_order": "first",
    "first_fail": "mrv",
    "most_constrained": "mrv-degree",
    "dom_w_deg": "dom-wdeg",
    "occurrence": "degree",
    "anti_first_fail": "most-values",
    "smallest": "smallest",
    "largest": "largest",
    "max_regret": "regret",
}
ORDER = {
    "indomain": "min",
    "indomain_min": "min",
    "indomain_max": "max",
    "indomain_middle": "middle",
    "indomain_median": "median",
    "indomain_random": "random",
    "indomain_split": "split",
    "indomain_reverse_split": "reverse-split",
    "indomain_split_random": "random-split",
    "indomain_interval": "interval",
    "outdomain_min": "not-min",
    "outdomain_max": "not-max",
    "outdomain_median": "not-median",
    "outdomain_random": "not-random",
}


def follow(annotations: Iterable[Any], translation: Translation) -> None:
    model = translation.model
    for annotation in annotations:
        match annotation:
            case Call("seq_search" | "warm_start_array", [list(steps)]):
                follow(steps, translation)
            case Call("int_search" | "bool_search", [list(xs), Call(select), Call(order), *_]):
                variables = [translation.terms[x] for x in xs if _is(x, "int", "bool")]
                model.branch_on(
                    variables, select=_known(select, SELECT), order=_known(order, ORDER)
                )
            case Call("set_search", [list(xs), _, Call(order), *_]):
                for members in (list(translation.terms[x].values()) for x in xs if _is(x, "set")):
                    members = members[::-1] if order.endswith("max") else members
                    first = "min" if order.startswith("out") else "max"
                    model.branch_on(members, select="first", order=first)
            case Call("warm_start", [list(xs), list(values)]):
                for x, value in zip(xs, values, strict=False):
                    if _is(x, "set") and isinstance(value, range | frozenset):
                        for member, inside in translation.terms[x].items():
                            model.prefer(inside, {int(member in value): 1})
                    elif _is(x, "int", "bool") and isinstance(value, int):
                        model.prefer(translation.terms[x], {int(value): 1})
            case Call("restart_luby" | "restart_linear" | "restart_constant" as name, [int(scale)]):
                model.restart(name.removeprefix("restart_"), max(scale, 1))
            case Call("restart_geometric", [float(base) | int(base), int(scale)]):
                model.restart("geometric", max(scale, 1), base=max(base, 1))
            case Call("restart_none"):
                model.restart("never")
            case Call(name):
                _known(name, {"mzn_path": ""})
            case _:
                raise Malformed("expected a search annotation")


def _is(value: Any, *sorts: str) -> bool:
    """An array to search may hold constants too."""
    return type(value) is Unknown and value.sort in sorts


def _known(name: str, meanings: dict[str, str]) -> str | None:
    if name not in meanings:
        warnings.warn(f"the annotation {name} is not known, and is ignored", stacklevel=2)
    return meanings.get(name)
