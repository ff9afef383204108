"""The 56 MiniZinc instances with proved answers, through `minizinc`, beside other solvers.

    python benchmarks/minizinc_models.py MINIZINC-BENCHMARKS [--peers gecode ortools.msc] [NAME ...]

Take github.com/MiniZinc/minizinc-benchmarks. A peer is a solver's name or its configuration file.
Times are wall seconds for the whole command, flattening included, as `minizinc` does not pass on
its solver's CPU time. Gecode checks each of our solutions. The target: no answer is wrong.
"""

import argparse
import csv
import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import need_data, print_table, timed_process

from cspkit.formats.minizinc import register


def run(solver, files, seconds, *flags):
    """The time, the answer as `expected.tsv` gives it or None if unfinished, and the solution."""
    command = ["minizinc", "--solver", solver, "-t", round(1000 * seconds), *flags, *files]
    started = time.perf_counter()
    _, done = timed_process([*command, "--output-mode", "json", "--output-objective"])
    spent = time.perf_counter() - started
    if done.returncode:
        return spent, "error", None
    *solutions, ending = done.stdout.split("----------\n")
    if not solutions:
        return spent, "unsat" if "UNSATISFIABLE" in ending else None, None
    solution = json.loads(solutions[-1][solutions[-1].index("{") :])
    if (objective := solution.pop("_objective", None)) is None:
        return spent, "sat", solution
    return spent, str(objective) if "==========" in ending else None, solution


def is_accepted(files, solution, scratch):
    (data := Path(scratch, "solution.json")).write_text(json.dumps(solution))
    flags = "-G", "std", "--allow-multiple-assignments"
    return run("gecode", [*files, data], 60, *flags)[2] is not None


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only instances whose paths hold one of these")
    parser.add_argument("--peers", nargs="*", default=["gecode"])
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    with open(need_data() / "minizinc" / "expected.tsv") as table:
        instances = list(csv.DictReader(table, delimiter="\t"))

    rows, wrong = [], 0
    with TemporaryDirectory() as scratch:
        ours = register(scratch)
        solvers = {"cspkit": [ours], "cspkit -f": [ours, "-f"]}
        solvers |= {Path(peer).stem: [peer] for peer in options.peers}
        for instance in instances:
            if options.names and not any(name in instance["data"] for name in options.names):
                continue
            files = [options.folder / instance[part] for part in ("model", "data")]
            row = [f"{Path(instance['model']).parent} {files[1].stem}", instance["answer"]]
            for solver, *flags in solvers.values():
                spent, answer, solution = run(solver, files, options.seconds, *flags)
                refuted = solver == ours and solution and not is_accepted(files, solution, scratch)
                right = not refuted and answer in (None, instance["answer"])
                wrong += solver == ours and not right
                row.append(f"WRONG: {answer}" if not right else f"{spent:.2f}" if answer else "–")
            print(*row, sep="\t", file=sys.stderr)
            rows.append(row)
    finished = [sum(row[at][0].isdigit() for row in rows) for at in range(2, 2 + len(solvers))]
    print_table(["Instance", "Answer", *solvers], [*rows, ["Finished", len(rows), *finished]])
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
