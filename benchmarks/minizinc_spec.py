"""MiniZinc's own test suite, with cspkit as the solver. It needs `pip install pyyaml`.

    python benchmarks/minizinc_spec.py LIBMINIZINC/tests/spec [NAME ...]

Take github.com/MiniZinc/libminizinc at the tag of the installed `minizinc`. Each case states the
results that it accepts. Cases that only compile, that use floats or that no CP solver runs are left
out. Where we give a solution that a case does not list, Gecode judges it, and it is counted apart.
Where a case asks for all solutions, they may come in any order, and we must also find as many as
Gecode does.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from cspkit.formats.minizinc import register_for_now


class Tagged(yaml.SafeLoader):
    """A tagged node is its tag and its content."""


def tagged(loader, tag, node):
    if isinstance(node, yaml.MappingNode):
        return tag, loader.construct_mapping(node, deep=True)
    if isinstance(node, yaml.SequenceNode):
        return tag, loader.construct_sequence(node, deep=True)
    return tag, node.value


Tagged.add_multi_constructor("!", tagged)


def cases(folder, names):
    for path in sorted(folder.rglob("*.mzn")):
        header = re.match(r"\s*/\*\*\*(.*?)\*\*\*/", path.read_text(errors="replace"), re.S)
        if header and (not names or any(name in str(path) for name in names)):
            for case in yaml.load_all(header[1], Tagged):
                if isinstance(case, tuple) and case[0] == "Test":
                    yield path, case[1] or {}


def minizinc(solver, path, case, *more):
    """The status, the solutions and the errors."""
    command = ["minizinc", "--solver", solver, "--json-stream", "--output-mode", "json"]
    command += ["--output-objective", "--output-output-item", "-t", "60000", *more, path]
    command += [path.parent / file for file in case.get("extra_files", [])]
    for name, value in (case.get("options") or {}).items():
        flag = {"all_solutions": "-a", "intermediate_solutions": "-i"}.get(name, name)
        flag = flag if flag.startswith("-") else f"--{flag}"
        if name == "timeout":
            command += ["-t", value[1].removesuffix("ms")]
        elif value is not False:
            command += [flag] if value is True else [flag, str(value)]
    suite = next(folder for folder in path.parents if folder.name == "spec")
    done = subprocess.run(command, capture_output=True, text=True, cwd=suite.parent)
    status, solutions, errors = "UNKNOWN", [], [done.stderr] * bool(done.returncode)
    text, decoder = done.stdout.strip(), json.JSONDecoder(strict=False)
    while text:
        try:
            message, end = decoder.raw_decode(text)
        except ValueError:
            message, end = {"type": "text"}, len(text.partition("\n")[0])
        text = text[end:].lstrip()
        if message["type"] == "solution":
            status = "SATISFIED"
            solutions.append(message["output"].get("json", {}))
        elif message["type"] == "status":
            status = message["status"]
        elif message["type"] == "error":
            errors.append(f"{message.get('what')}: {message.get('message')}")
    return status, solutions, errors


def plain(value):
    """Of a value in MiniZinc's JSON."""
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, dict) and "set" in value:
        spans = (each if isinstance(each, list) else None for each in value["set"])
        return {
            member
            for each, span in zip(value["set"], spans, strict=True)
            for member in (range(span[0], span[1] + 1) if span else [plain(each)])
        }
    if isinstance(value, dict) and "c" in value:
        return f"{value['c']}({plain(value['e'])})"
    return value["e"] if isinstance(value, dict) and "e" in value else value


def same(expected, value):
    match expected:
        case ("Range", text):
            low, high = map(int, text.split(".."))
            return value == set(range(low, high + 1))
        case ("set", members):
            return value == set(members)
        case dict():  # an enum's constructor
            return plain(expected) == value
        case str():  # JSON lacks the newline that ends the output
            return expected.rstrip("\n") == str(value).rstrip("\n")
        case ("Trim", text):
            return str(value).strip() == text.strip()
        case ("Approx", text):
            return abs(float(text) - value) < 1e-6
        case ("Unordered", items):
            return sorted(map(repr, items)) == sorted(map(repr, value))
        case list():
            return (
                isinstance(value, list)
                and len(value) == len(expected)
                and all(map(same, expected, value))
            )
    return expected == value


def is_solution(expected, solution):
    names = {"objective": "_objective", "_output_item": "_output"}
    found = {name: plain(value) for name, value in solution.items()}
    return all(
        same(value, found.get(name, found.get(names.get(name))))
        for name, value in (expected[1] or {}).items()
        if name != "_checker"
    )


def accepts(expected, status, solutions, errors):
    tag, wanted = expected
    if tag == "Error" or errors:
        return tag == "Error" and bool(errors)
    if (wanted or {}).get("status", status) != status:
        return False
    match (wanted or {}).get("solution"):
        case ("SolutionSet", listed):  # which may list more than there are
            return bool(solutions) and all(
                any(is_solution(each, ours) for each in listed) for ours in solutions
            )
        case ("Solution", _) as one:
            return bool(solutions) and is_solution(one, solutions[-1])
        case list(listed) if status == "ALL_SOLUTIONS":  # in any order
            found = (any(is_solution(each, ours) for ours in solutions) for each in listed)
            return len(listed) == len(solutions) and all(found)
        case list(listed):
            return len(listed) == len(solutions) and all(map(is_solution, listed, solutions))
    return True


def is_another_solution(path, case, expected, status, solutions):
    """Has it the status and the objective that a result asks for, and does Gecode accept it?"""
    if not solutions or status == "ALL_SOLUTIONS":
        return False
    results = [wanted or {} for tag, wanted in expected if tag == "Result"]
    optima = [
        each["solution"][1].get("objective")
        for each in results
        if each.get("status", status) == status and isinstance(each.get("solution"), tuple)
        if each["solution"][0] == "Solution"
    ]
    ours = solutions[-1].get("_objective", solutions[-1].get("objective"))
    data = {name: value for name, value in solutions[-1].items() if not name.startswith("_")}
    more = ["-G", "std", "--allow-multiple-assignments", "--cmdline-json-data", json.dumps(data)]
    return bool({None, ours} & set(optima) and minizinc("gecode", path, case, *more)[1])


def verdict(solver, path, case):
    if case.get("type", "solve") != "solve":
        return "left out: only compiles"
    if not {"gecode", "chuffed"} & set(case.get("solvers", ["gecode"])):
        return "left out: for no CP solver"
    expected = case.get("expected", [])
    expected = expected if isinstance(expected, list) else [expected]
    status, solutions, errors = outcome = minizinc(solver, path, case)
    if any(accepts(each, *outcome) for each in expected):
        peer = minizinc("gecode", path, case, "-G", "std") if status == "ALL_SOLUTIONS" else outcome
        return "FAILED" if peer[0] == status and len(peer[1]) != len(solutions) else "passed"
    if any("has no floats" in error for error in errors):
        return "left out: floats"
    if any("Usage: cspkit" in error for error in errors) and case.get("solvers") == ["gecode"]:
        return "needs a flag of Gecode's own"
    if is_another_solution(path, case, expected, status, solutions):
        return "another solution, which Gecode accepts"
    peer = minizinc("gecode", path, case, "-G", "std")
    print(
        path,
        status,
        str(solutions[-1:])[:300],
        *(error[-300:] for error in errors),
        sep="\n  ",
        file=sys.stderr,
    )
    return "FAILED" if any(accepts(each, *peer) for each in expected) else "fails on Gecode too"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suite", type=Path)
    parser.add_argument("names", nargs="*", help="only files whose paths hold one of these")
    options = parser.parse_args()
    outcomes = defaultdict(list)
    with TemporaryDirectory() as scratch:
        solver = register_for_now(scratch)
        for path, case in cases(options.suite.resolve(), options.names):
            outcomes[verdict(solver, path, case)].append(path.stem)
    for outcome, names in sorted(outcomes.items()):
        listed = not outcome.startswith(("passed", "left out"))
        print(f"{len(names):4} {outcome}", *(names if listed else ()))
    return int("FAILED" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
