"""Published pencil puzzles: ours with uniqueness decided, beside puzzlekit's first solution.

    python benchmarks/pencil.py                       # all 775, on the default backend
    python benchmarks/pencil.py masyu lits --backends auto cpsat
    python benchmarks/pencil.py --backends auto puzzlekit --every 8     # pip install puzzlekit

Times are CPU seconds from text to answer on one thread, without imports. The limit is wall time,
and a puzzle that is not done within it counts as taking the limit.
"""

import json
import sys
from statistics import geometric_mean, median

from measure import need_data, print_study, print_table, study_options

import cspkit as csp
from cspkit.analysis.comparing.solvers import warm_up
from cspkit.puzzles import pencil

# Its names for genres, where they differ. It lacks those that are None.
THEIRS = {
    "battleships": "battleship",
    "hidato": "hidoku",
    "kenken": "ken_ken",
    "skyscrapers": "skyscraper",
    "star_battle": "starbattle",
    "tents": "tent",
} | dict.fromkeys(["fillomino", "futoshiki", "hashi", "numberlink", "tapa"])


def ours(rows, genre, using, time_limit):
    outcome = pencil.read("\n".join(rows), genre).solve(backend=using, time_limit=time_limit)
    found = [each.rows for each in outcome.solutions]
    return {"status": outcome.status, "complete": outcome.complete, "solutions": found}


def import_ours(rows, genre, using):
    warm_up({"backend": using})
    pencil.example(genre).solve(backend=using)


def theirs(rows, genre, time_limit):
    """Every puzzle has a solution, so one that it calls impossible is one that it misreads."""
    import puzzlekit

    if (name := THEIRS.get(genre, genre)) is None:
        raise csp.Unsupported("it lacks the genre")
    options = {"time_limit_sec": time_limit, "num_search_workers": 1}
    try:
        status = puzzlekit.solve("\n".join(rows), name, options).solution_data["status"]
    except Exception as error:
        raise csp.Unsupported(f"it cannot read the puzzle: {error}") from None
    if status not in ("Optimal", "Feasible", "Unknown"):
        raise csp.Unsupported(f"it says {status}")
    return "unknown" if status == "Unknown" else "sat"


def import_theirs(rows, genre):
    import puzzlekit

    if name := THEIRS.get(genre, genre):
        puzzlekit.get_solver_class(name)


def is_right(run, record):
    """The published solution must pass our check, and be ours if we say that there is only one."""
    puzzle = pencil.read("\n".join(record["problem"]), record["genre"])
    published = puzzle.check("\n".join(record["solution"]))
    for row in run.comparison:
        found = row.stats.details.get("solutions")
        if found and (record["unique"] or (row.complete and len(found) == 1)):
            if found != [published.attempt.rows]:
                return False
    return bool(published) and run.comparison.agree


def summary(study, prefix):
    """For each solver: how many it did, and its median. After the first, how much slower it is."""
    cells, first = [], None
    for solver in study.solvers:
        done = {
            run.instance: seconds
            for run, seconds in zip(study.runs, study.times(solver), strict=True)
            if run.instance.startswith(prefix)
            if run.comparison[solver].status not in ("unsupported", "error")  # it was not timed
        }
        times = {name: seconds or study.time_limit for name, seconds in done.items()}
        share = f"{sum(map(bool, done.values()))}/{len(done)}"
        cells += [share, f"{median(times.values()):.3f}"] if times else ["", ""]
        if first is not None:
            ratios = [times[name] / first[name] for name in times if name in first]
            cells.append(f"{geometric_mean(ratios):.1f}×" if ratios else "")
        first = times if first is None else first
    return cells


def by_genre(study):
    header = ["Genre"]
    for place, solver in enumerate(study.solvers):
        header += [f"{solver}: done", "median", "slower by"][: 3 if place else 2]
    genres = dict.fromkeys(run.instance.split()[0] for run in study.runs)
    rows = [[genre, *summary(study, f"{genre} ")] for genre in genres]
    print_table(header, [*rows, ["All", *summary(study, "")]])
    for each in study.records():
        if each["note"] and each["status"] != "unsupported":
            print(f"{each['setting']} on {each['instance']}: {each['note']}")


def main():
    parser = study_options(__doc__, 10, "auto")
    parser.add_argument("--every", type=int, default=1, help="take one puzzle in so many")
    options, records = parser.parse_args(), {}
    for genre in pencil.all_genres():
        lines = (need_data() / "pencil" / f"{genre}.jsonl").read_text().splitlines()
        for record in map(json.loads, lines[options.every // 2 :: options.every]):
            records[f"{genre} {record['name']}"] = record | {"genre": genre}
    solvers = {
        name: {"backend": theirs, "prepare": import_theirs}
        if name == "puzzlekit"
        else {"backend": ours, "prepare": import_ours, "using": name}
        for name in options.backends
    }
    instances = {name: (x["problem"], {"genre": x["genre"]}) for name, x in records.items()}
    expected = dict.fromkeys(records, "sat")
    if not (study := print_study(instances, options, solvers, show=by_genre, expected=expected)):
        parser.error("no puzzle has such a name")
    wrong = [run.instance for run in study.runs if not is_right(run, records[run.instance])]
    print(f"\nWrong answers: {', '.join(wrong) or 'none'}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
