"""Crossword fill beside qxw: whole processes, one thread, the 66 grids, the same 252,200 words.

    python benchmarks/crossword_fill.py [NAME ...] [--backends cspkit qxw] [--seconds 20]

Times are CPU seconds, and the limit is wall time. Every fill is checked here, against the grid and
the list. Last, it times 50 arrow puzzles.
"""

import json
import re
import resource
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean

from measure import CSPKIT, DATA, need_data, print_study, print_table, study_options, timed_process

WORDS = DATA / "crossword" / "cwl50.dict"
QXW = shutil.which("qxw") or shutil.which("/usr/games/qxw")
TARGET_SPEEDUP, TARGET_SCORE_GAP, TARGET_MEGABYTES = 3, 2, 500
TARGET_ARROW_SECONDS = 3


def runs_of(grid):
    """The cells of each entry."""
    rows = grid.read_text().split()
    lines = [[(r, c) for c in range(len(rows[0]))] for r in range(len(rows))]
    runs = []
    for line in [*lines, *zip(*lines, strict=True)]:
        text = "".join(rows[r][c] for r, c in line)
        runs += [line[slice(*found.span())] for found in re.finditer(r"[^#]{2,}", text)]
    return runs


def word_scores():
    return {w: int(score) for w, score in (line.split(";") for line in WORDS.read_text().split())}


def write_for_qxw(grid):
    """Into the run's own temporary folder."""
    folder = Path(tempfile.gettempdir())
    lines = (f"{word} {(score - 100) / 25}\n" for word, score in word_scores().items())
    (folder / "words.txt").write_text("".join(lines))
    entries = (" ".join(f"r{r}c{c}" for r, c in run) + "\n" for run in runs_of(grid))
    (folder / "grid.qxd").write_text("".join(entries))


def with_qxw(grid, time_limit):
    command = [QXW, "-b", "-d", "words.txt", "grid.qxd"]
    _, done = timed_process(command, cwd=tempfile.gettempdir(), timeout=time_limit)
    entries = re.findall(r"^W\d+ (\w+)", done.stdout, re.MULTILINE)
    return {"status": "sat" if entries else "unknown", "entries": entries}


def with_cspkit(grid, time_limit):
    command = [*CSPKIT, "crossword", "fill", grid, "--words", WORDS, "--json"]
    _, done = timed_process([*command, "--time-limit", time_limit])
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    said, entries = json.loads(done.stdout), []
    if said["status"] == "sat":
        entries = ["".join(said["grid"][r][c] for r, c in run) for run in runs_of(grid)]
    return {"status": said["status"], "entries": entries, "megabytes": megabytes}


SOLVERS = {"cspkit": with_cspkit, "qxw": {"backend": with_qxw, "prepare": write_for_qxw}}


def mean_score(entries, runs, scores):
    """The fill's mean word score, having checked that it is one."""
    letters = {}
    assert len(set(entries)) == len(runs), "an entry is repeated"
    for entry, run in zip(entries, runs, strict=True):
        for letter, cell in zip(entry, run, strict=True):
            assert letters.setdefault(cell, letter) == letter, "two entries clash"
    return mean(scores[entry] for entry in entries)


def fills(study, solver, grids, scores):
    """The seconds and the mean word score for each grid that it filled."""
    return {
        run.instance: (seconds, mean_score(entries, runs_of(grids[run.instance]), scores))
        for run, seconds in zip(study.runs, study.times(solver), strict=True)
        if seconds and (entries := run.comparison[solver].stats.details["entries"])
    }


def meets_targets(study, grids):
    scores = word_scores()
    filled = {solver: fills(study, solver, grids, scores) for solver in study.solvers}
    rows = [
        [solver, len(own), f"{mean(score for _, score in own.values()):.1f}" if own else "-"]
        for solver, own in filled.items()
    ]
    print_table(["Solver", f"Filled, of {len(study.runs)}", "Mean word score"], rows)
    ours, theirs = (filled.get(solver, {}) for solver in SOLVERS)
    we, they = set(ours), set(theirs)
    if not (both := we & they):
        return True
    speedup = geometric_mean(theirs[name][0] / ours[name][0] for name in both)
    score, peer = (mean(side[name][1] for name in both) for side in (ours, theirs))
    megabytes = max(
        run.comparison["cspkit"].stats.details.get("megabytes", 0) for run in study.runs
    )
    targets = {
        f"filled by qxw alone: {', '.join(sorted(they - we)) or 'none'}": they <= we,
        f"filled by cspkit alone: {', '.join(sorted(we - they)) or 'none'}": bool(we - they),
        f"{speedup:.1f}× as fast on the {len(both)} that both fill": speedup >= TARGET_SPEEDUP,
        f"mean word score {score:.1f} against {peer:.1f}": score >= peer - TARGET_SCORE_GAP,
        f"peak memory {megabytes:.0f} MB": megabytes <= TARGET_MEGABYTES,
    }
    for text, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {text}")
    return all(targets.values())


def arrow_series(data):
    board = data / "arrow_6x9.txt"
    seconds, done = timed_process([*CSPKIT, "crossword", "arrow", board, "--number", 50, "--json"])
    made = [json.loads(line) for line in done.stdout.splitlines()]
    different = len({str(each["grid"]) for each in made if each["status"] == "sat"})
    met = different == 50 and seconds <= TARGET_ARROW_SECONDS
    print(
        f"{'met' if met else 'MISSED'}: {different} different 6×9 arrow puzzles in {seconds:.2f} s"
    )
    return met


def main():
    parser = study_options(__doc__, 20, *(SOLVERS if QXW else ["cspkit"]))
    options, data = parser.parse_args(), need_data() / "crossword"
    if not set(options.backends) <= set(SOLVERS):
        parser.error(f"the backends are {' and '.join(SOLVERS)}")
    if not QXW:
        print("qxw is not installed; its side is skipped")
    grids = {grid.stem: grid for grid in sorted((data / "grids").glob("*.txt"))}
    if not (study := print_study(grids, options, {x: SOLVERS[x] for x in options.backends})):
        parser.error("no grid has such a name")
    return not all([study.agree, meets_targets(study, grids), arrow_series(data)])


if __name__ == "__main__":
    sys.exit(main())
