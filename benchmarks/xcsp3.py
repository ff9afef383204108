"""The 60 XCSP3 instances and the eight nonograms: does each backend give the expected figure?

    python benchmarks/xcsp3.py [NAME ...] [--backends native cpsat] [--seconds 30]

An instance with an objective is solved to optimality, and any other has its solutions counted. A
nonogram must have one, and its goal must be a solution. Times include reading the file.
The target: `native` is right on all of them within the limit, and no backend is ever wrong.
"""

import re
import sys

import numpy as np
from measure import known_answers, need_data, print_study, study_options

import cspkit as csp


def instances(data):
    """Each file, what to ask of it, and the answer."""
    for row in known_answers("xcsp3"):
        question, answer = ("one", row["optimum"]) if row["optimum"] else ("count", row["count"])
        yield data / "xcsp3" / row["file"], question, int(answer)
    for path in sorted((data / "nonograms").glob("*.non")):
        yield path, "count", 1


def figure(path, question, backend, seconds):
    """One answer in this process, which `beside.py` can time in a checkout of any age."""
    model, keywords = csp.load(path), {"backend": backend, "time_limit": seconds}
    return (
        csp.solve(model, **keywords).objective
        if question == "one"
        else csp.count(model, **keywords)
    )


def allows_its_goal(path):
    model, goal = csp.load(path), re.search(r'goal "(\d+)"', path.read_text())[1]
    grid = np.reshape(list(map(int, goal)), model["grid"].shape)
    return csp.solve(model, assume={"grid": grid.tolist()}).status == "sat"


def main():
    options = study_options(__doc__, 30, "native", "cpsat").parse_args()
    known = list(instances(need_data()))
    met = all(allows_its_goal(path) for path, _, _ in known if path.suffix == ".non")
    for question in "one", "count":
        files = {path.stem: path for path, asked, _ in known if asked == question}
        expected = {path.stem: answer for path, _, answer in known}
        if study := print_study(files, options, question=question, expected=expected):
            met &= study.agree and ("native" not in study.solvers or all(study.times("native")))
    return not met


if __name__ == "__main__":
    sys.exit(main())
