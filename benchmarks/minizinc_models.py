"""The 56 MiniZinc instances with proved answers, through `minizinc`, beside other solvers.

    python benchmarks/minizinc_models.py --folder BENCHMARKS [NAME ...] [--cpsat MSC] [--wasm DIR]

Take github.com/MiniZinc/minizinc-benchmarks. Gecode comes with Debian's `minizinc`. For CP-SAT,
give `ortools.msc` from conda-forge's `ortools-cpp`. For Chuffed, give the folder of npm's
`minizinc`: that is WebAssembly, so it is slower than a native build, and slow to start.

Each solver has one thread, and runs twice: following the model's search annotations, and with
free search (-f). Times are wall seconds for the whole command, flattening included, as `minizinc`
does not pass on its solver's CPU time. With --own-times they are what each solver reports for its
search alone. Gecode checks each of our solutions. The target: no answer is wrong.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import known_answers, print_study, study_options

import cspkit as csp
from cspkit.formats.minizinc import register_for_now


def asked(*flags):
    return json.loads(subprocess.check_output(["minizinc", *flags]))


def mended_gecode(scratch):
    """Debian's library for Gecode hides parts of two standard files, which `globals.mzn` needs."""
    solver = next(each for each in asked("--solvers-json") if each["id"] == "org.gecode.gecode")
    shipped = Path(asked("--config-dirs")["mznStdlibDir"], "gecode")
    library = shutil.copytree(shipped, Path(scratch, "gecode"), dirs_exist_ok=True)
    if (old := library / "inverse.mzn").exists():
        text = old.read_text().replace("predicate inverse(", "predicate fzn_inverse(")
        old.replace(library / "fzn_inverse.mzn").write_text(text)
    (library / "nvalue.mzn").unlink(missing_ok=True)  # no instance uses it
    own = {"id": "mended", "mznlib": str(library), "executable": solver["extraInfo"]["executable"]}
    kept = {key: solver[key] for key in ("name", "version", "stdFlags")}
    (path := Path(scratch, "gecode.msc")).write_text(json.dumps(kept | own))
    return path


def solvers(options, scratch):
    ours = {"backend": f"minizinc:{register_for_now(scratch)}"}
    each = {
        "cspkit" if name == "auto" else f"cspkit {name}": ours | {"flags": ["--backend", name]}
        for name in options.backends
    }
    each["Gecode"] = {"backend": f"minizinc:{mended_gecode(scratch)}"}
    if options.cpsat:
        each["CP-SAT"] = {"backend": f"minizinc:{options.cpsat}"}
    if options.wasm:
        script = Path(__file__).with_name("minizinc_wasm.js")
        each["Chuffed"] = {"backend": "minizinc:chuffed", "program": ["node", script, options.wasm]}
    both = {
        name + " -f" * free: own | {"free": free, "history": False}
        for name, own in each.items()
        for free in (0, 1)
    }
    return {name: both[name] for name in options.only or both}


def gecode_accepts(study, instances, scratch):
    """Each of our solutions becomes one more data file of its instance."""
    fixed = {}
    for run in study.runs:
        model, given = instances[run.instance]
        for row in run.comparison:
            if row.label.startswith("cspkit") and "solution" in row.stats.details:
                file = Path(scratch, f"solution{len(fixed)}.json")
                file.write_text(json.dumps(row.stats.details["solution"]))
                fixed[f"{run.instance} by {row.label}"] = model, {"data": [given["data"], file]}
    gecode = {"backend": "minizinc:gecode", "flags": "-G std --allow-multiple-assignments"}
    runs = csp.compare(fixed, [gecode], time_limit=60).runs if fixed else ()
    refused = [run.instance for run in runs if not run.comparison[0].has_solution]
    print(f"Gecode accepts {len(runs) - len(refused)} of our {len(runs)} solutions.", *refused)
    return not refused


def main():
    parser = study_options(__doc__, 20, "auto")
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--cpsat", type=Path, metavar="MSC")
    parser.add_argument("--wasm", type=Path, metavar="DIR")
    parser.add_argument("--only", action="append", metavar="COLUMN", help="such as 'cspkit -f'")
    parser.add_argument("--own-times", action="store_true")
    options = parser.parse_args()
    instances, expected = {}, {}
    for row in known_answers("minizinc"):
        name = f"{Path(row['model']).parent} {Path(row['data']).stem}"
        instances[name] = options.folder / row["model"], {"data": options.folder / row["data"]}
        expected[name] = row["answer"] if "sat" in row["answer"] else int(row["answer"])
    with TemporaryDirectory() as temporary:
        # A journal knows a solver by the path of its configuration.
        scratch = Path(f"{options.journal}.solvers" if options.journal else temporary).absolute()
        clock = "search" if options.own_times else "wall"
        study = print_study(instances, options, solvers(options, scratch), clock, expected=expected)
        if not study:
            parser.error(f"no instance has such a name; they are {', '.join(instances)}")
        return not (gecode_accepts(study, instances, scratch) and study.agree)


if __name__ == "__main__":
    sys.exit(main())
