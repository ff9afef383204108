"""The 56 MiniZinc instances with proved answers, through `minizinc`, beside other solvers.

    python benchmarks/minizinc_models.py MINIZINC-BENCHMARKS [NAME ...] [--cpsat MSC] [--wasm DIR]

Take github.com/MiniZinc/minizinc-benchmarks. Gecode comes with Debian's `minizinc`. For CP-SAT,
give `ortools.msc` from conda-forge's `ortools-cpp`. For Chuffed, give the folder of npm's
`minizinc`: that is WebAssembly, so it is slower than a native build, and slow to start.

Each solver has one thread, and runs twice: following the model's search annotations, and with
free search (-f). Times are wall seconds for the whole command, flattening included, as `minizinc`
does not pass on its solver's CPU time. With --own-times they are what each solver reports for its
search alone. Gecode checks each of our solutions. The target: no answer of ours is wrong.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from measure import need_data, print_table

from cspkit.formats.minizinc import register_for_now

GRACE = 3  # seconds past its own limit, after which a solver is stopped


def asked(*flags):
    return json.loads(subprocess.check_output(["minizinc", *flags]))


def mended_gecode(scratch):
    """Debian's library for Gecode hides parts of two standard files, which `globals.mzn` needs."""
    solver = next(each for each in asked("--solvers-json") if each["id"] == "org.gecode.gecode")
    shipped = Path(asked("--config-dirs")["mznStdlibDir"], "gecode")
    library = shutil.copytree(shipped, Path(scratch, "gecode"))
    if (old := library / "inverse.mzn").exists():
        text = old.read_text().replace("predicate inverse(", "predicate fzn_inverse(")
        old.rename(library / "fzn_inverse.mzn").write_text(text)
    (library / "nvalue.mzn").unlink(missing_ok=True)  # no instance uses it
    own = {"id": "mended", "mznlib": str(library), "executable": solver["extraInfo"]["executable"]}
    kept = {key: solver[key] for key in ("name", "version", "stdFlags")}
    (path := Path(scratch, "gecode.msc")).write_text(json.dumps(kept | own))
    return path


def run(command, files, seconds):
    """The time, the answer as `expected.tsv` gives it or None if unfinished, and the solution."""
    command = [*command, "-t", round(1000 * seconds), "--output-mode", "json", "--output-objective"]
    started, pipes = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*map(str, command), *files], text=True, **pipes) as process:
        try:
            printed, _ = process.communicate(timeout=seconds + GRACE)
        except subprocess.TimeoutExpired:
            process.terminate()  # which `minizinc` passes on to its solver
            process.communicate()
            return seconds, None, None
    spent = time.perf_counter() - started
    if reported := re.findall(r"mzn-stat: solveTime=(.*)", printed):
        spent = max(float(reported[-1]), 0.001)
    printed = re.sub(r"(?m)^%.*\n", "", printed)
    if process.returncode or "=====ERROR" in printed:
        return spent, "error", None
    *solutions, ending = printed.split("----------\n")
    if not solutions:
        return spent, "unsat" if "UNSATISFIABLE" in ending else None, None
    solution = json.loads(solutions[-1][solutions[-1].index("{") :])
    if (objective := solution.pop("_objective", None)) is None:
        return spent, "sat", solution
    return spent, str(objective) if "==========" in ending else None, solution


def is_accepted(files, solution, scratch):
    (data := Path(scratch, "solution.json")).write_text(json.dumps(solution))
    command = ["minizinc", "--solver", "gecode", "-G", "std", "--allow-multiple-assignments"]
    return run(command, [*files, data], 60)[2] is not None


def solvers(options, scratch):
    native = ["minizinc", "--solver"]
    ours = [*native, register_for_now(scratch), "--backend", options.backend]
    commands = {"cspkit": ours, "Gecode": [*native, mended_gecode(scratch)]}
    if options.cpsat:
        commands["CP-SAT"] = [*native, options.cpsat, "-p", "1"]
    if options.wasm:
        script = Path(__file__).with_name("minizinc_wasm.js")
        commands["Chuffed"] = ["node", script, options.wasm, "--solver", "chuffed"]
    both = {
        " ".join([name, *free]): [*command, *free, *["-s"] * options.own_times]
        for name, command in commands.items()
        for free in ([], ["-f"])
    }
    return {name: both[name] for name in options.only or both}


def summary(times, seconds):
    """An unfinished run counts as the limit."""
    finished = [sum(spent is not None for spent in each) for each in times.values()]
    means = [geometric_mean(spent or seconds for spent in each) for each in times.values()]
    return [["Finished", "", *finished], ["Geometric mean", "", *(f"{x:.3f}" for x in means)]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only instances whose paths hold one of these")
    parser.add_argument("--cpsat", type=Path, metavar="MSC")
    parser.add_argument("--wasm", type=Path, metavar="DIR")
    parser.add_argument("--backend", default="auto", help="cspkit's")
    parser.add_argument("--only", action="append", metavar="COLUMN", help="such as 'cspkit -f'")
    parser.add_argument("--own-times", action="store_true")
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_intermixed_args()
    with open(need_data() / "minizinc" / "expected.tsv") as table:
        instances = list(csv.DictReader(table, delimiter="\t"))

    rows, wrong = [], 0
    with TemporaryDirectory() as scratch:
        commands = solvers(options, scratch)
        times = {name: [] for name in commands}
        for instance in instances:
            if options.names and not any(name in instance["data"] for name in options.names):
                continue
            files = [options.folder / instance[part] for part in ("model", "data")]
            row = [f"{Path(instance['model']).parent} {files[1].stem}", instance["answer"]]
            for name, command in commands.items():
                spent, answer, solution = run(command, files, options.seconds)
                ours = name.startswith("cspkit")
                refuted = ours and solution and not is_accepted(files, solution, scratch)
                right = not refuted and answer in (None, instance["answer"])
                finished = right and answer and spent <= options.seconds
                wrong += ours and not right
                times[name].append(spent if finished else None)
                row.append(f"{spent:.3f}" if finished else "–" if right else f"WRONG: {answer}")
            print(*row, sep="\t", file=sys.stderr)
            rows.append(row)
    print_table(["Instance", "Answer", *commands], [*rows, *summary(times, options.seconds)])
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
