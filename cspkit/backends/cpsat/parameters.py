"""CP-SAT's own parameters: which a user may set, and their values checked and put in its terms."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import Any

from google.protobuf import json_format
from ortools.sat.python import cp_model
from ortools.sat.sat_parameters_pb2 import SatParameters

from cspkit.errors import ModelError
from cspkit.model.domains import plain

FIELDS = SatParameters.DESCRIPTOR.fields_by_name

# Patterns of names that are refused, by the reason.
REFUSED = {
    "write workers= (--workers)": "num_workers num_search_workers",
    "write log=True (--tune log=True)": "log_search_progress log_to_stdout log_to_response",
    "ask for solutions or count (--all, --count)": "enumerate_all_solutions",
    "it would turn a hint into a constraint; write assume=": "fix_variables_to_their_hinted_value",
    "it would swallow Ctrl-C": "catch_sigint_signal",
    "it can make answers wrong": (
        "presolve_inclusion_work_limit instantiate_all_variables disable_constraint_expansion "
        "use_exact_lp_reason use_optional_variables subsolver_params"
    ),
    "it is for debugging CP-SAT, and can end the process": "debug_* *_lrat_* *_drat_*",
    "it crashes or hangs OR-Tools 9.15": "use_combined_no_overlap use_probing_search",
    "it does not apply to a model of whole numbers": "mip_* only_solve_ip optimize_with_max_hs",
}

# Listing is exact only in CP-SAT's plain search, so it takes just these, which leave that in place.
FOR_LISTING = (
    "linearization_level",
    "cp_model_presolve",
    "random_seed",
    "max_time_in_seconds",
    "max_deterministic_time",
    "max_number_of_conflicts",
    "max_memory_in_mb",
)


@dataclass(frozen=True)
class Tuning:
    """The keywords that `cpsat` alone takes."""

    parameters: Mapping[str, str] = field(default_factory=dict)  # each in CP-SAT's text format
    log: Callable[[str], None] | None = None

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Tuning":
        given = dict(keywords)
        log = _as_truth(given.pop("log", None))
        if not (callable(log) or log in (True, False, None)):
            raise ModelError(
                f"log must be True, False or a function that takes a line, not {log!r}"
            )
        parameters = {name: _as_text(name, value) for name, value in given.items()}
        return cls(parameters, log if callable(log) else _to_standard_error if log else None)

    def over(self, defaults: Mapping[str, int | bool]) -> "Tuning":
        """With these parameters too, where the user has not set them."""
        texts = {name: f"{name}: {str(value).lower()}" for name, value in defaults.items()}
        return Tuning({**texts, **self.parameters}, self.log)

    def check_for_listing(self) -> None:
        for name in self.parameters:
            if name not in FOR_LISTING:
                raise ModelError(
                    f"with {name}, CP-SAT may miss solutions; "
                    f"listing and counting take only {', '.join(FOR_LISTING)}"
                )


def _to_standard_error(line: str) -> None:
    print(line, file=sys.stderr)


def _as_truth(value: Any) -> Any:
    """CP-SAT's own pages write true and false, which reach us from a command line as text."""
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value


def _as_text(name: str, value: Any) -> str:
    for reason, patterns in REFUSED.items():
        if any(fnmatch(name, pattern) for pattern in patterns.split()):
            raise ModelError(f"CP-SAT's {name} cannot be set: {reason}")
    kind, value = FIELDS[name], plain(value)
    value = getattr(value, "name", value)  # as in cp_model.FIXED_SEARCH
    if kind.type == kind.TYPE_BOOL:
        value = bool(value) if value in (0, 1) else _as_truth(value)
    elif kind.is_repeated:
        value = list(value) if isinstance(value, list | tuple) else str(value).split(",")
    try:
        if value is None:
            raise json_format.ParseError
        text = str(json_format.ParseDict({name: value}, SatParameters()))
    except json_format.ParseError:
        raise ModelError(f"{name} must be {_wanted(kind)}, not {value!r}") from None
    solver = cp_model.CpSolver()  # only a solver knows each parameter's range
    solver.parameters.merge_text_format(f"{text} num_workers: 1 catch_sigint_signal: false")
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise ModelError(f"CP-SAT refuses {name}={value!r}: {solver.solution_info()}")
    return text


def _wanted(kind: Any) -> str:
    if kind.enum_type is not None:
        return f"one of {', '.join(kind.enum_type.values_by_name)}"
    words = {
        kind.TYPE_BOOL: "True or False",
        kind.TYPE_DOUBLE: "a number",
        kind.TYPE_STRING: "text",
    }
    return words.get(kind.type, "a whole number")
