"""Models that need learning or a good bound: the default backend beside one CP-SAT worker.

    python benchmarks/learning.py [--backends auto cpsat] [--seconds 20] [--shift 0] [NAME ...]

Times are CPU seconds for `solve`, preparation included; declaring the model is left out. The
limit is wall time. The target: the first backend finishes whatever the second does, at twice its
speed in geometric mean. Only answers that contradict each other make the command fail.
"""

import argparse
import sys
from functools import partial
from statistics import geometric_mean

from learning_models import models
from measure import print_table, timed

import cspkit as csp
from cspkit.model.model import freeze


def answer(result):
    return result.status if result.objective is None else f"{result.status} {result.objective}"


def cell(seconds, result):
    if result.complete:
        return f"{seconds:.2f} s"
    return f"unproved ({result.objective} found)" if result else "unknown"


def agree(model, results):
    """`solve` has checked each solution, so what is left to doubt is a proof."""
    found = [result for result in results if result]
    if any(result.status == "unsat" for result in results):
        return not found
    optima = {result.objective for result in found if result.status == "optimal"}
    objective = freeze(model).objective
    best = max if objective and objective.maximize else min
    return not optima or optima == {best(result.objective for result in found)}


def warm_up(backend):
    """Pay for the backend's imports before anything is timed."""
    model = csp.Model()
    model.maximize(model.var("x", range(3)))
    csp.solve(model, backend=backend)


def compare(ours, theirs, times, limit):
    """Print how one backend stands to another. `times` holds only the runs that finished."""
    mine, peer = times[ours], times[theirs]
    if missed := [name for name in peer if name not in mine]:
        print(f"Finished by {theirs} and not by {ours}: {', '.join(missed)}.")
    for names, which in ((mine.keys() & peer, "both"), (mine.keys() | peer, "either")):
        if names:
            ratio = geometric_mean(peer.get(name, limit) / mine.get(name, limit) for name in names)
            print(f"Of {len(names)} finished by {which}: {ours} at {ratio:.2f}× {theirs}'s speed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help="only instances whose names hold one of these")
    parser.add_argument("--backends", nargs="+", default=["auto", "cpsat"])
    parser.add_argument("--seconds", type=float, default=20, help="the limit for each run")
    parser.add_argument("--shift", type=int, default=0, help="draw the instances with other seeds")
    options = parser.parse_args()
    chosen = {
        name: build
        for name, build in models(options.shift).items()
        if any(part in name for part in options.names or [""])
    }
    if not chosen:
        parser.error(f"no instance has such a name; they are {', '.join(models())}")

    for backend in options.backends:
        warm_up(backend)
    rows, times, disputed = [], {backend: {} for backend in options.backends}, []
    for name, build in chosen.items():
        model, results, cells = build(), [], []
        for backend in options.backends:
            solve = partial(csp.solve, model, backend=backend, time_limit=options.seconds)
            seconds, result = timed(solve)
            results.append(result)
            cells.append(cell(seconds, result))
            if result.complete:
                times[backend][name] = seconds
        verdict = next((answer(result) for result in results if result.complete), "")
        if not agree(model, results):
            disputed.append(name)
            verdict = "DISAGREE: " + ", ".join(map(answer, results))
        rows.append([name, verdict, *cells])
        print(*rows[-1], sep="\t", file=sys.stderr)

    total = ["Finished", f"of {len(rows)}", *map(len, times.values())]
    print_table(["Instance", "Answer", *options.backends], [*rows, total])
    print("\nSpeeds are geometric means, with an unfinished run counted as the limit.")
    for peer in options.backends[1:]:
        compare(options.backends[0], peer, times, options.seconds)
    if disputed:
        print(f"The backends DISAGREE on {', '.join(disputed)}.")
    return 1 if disputed else 0


if __name__ == "__main__":
    sys.exit(main())
