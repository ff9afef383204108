"""The 21 DIMACS graphs: whose chromatic number does each backend prove within the limit?

    python benchmarks/graphs.py [NAME ...] [--backends native cpsat] [--seconds 30]

Times include reading the file and building the model. No backend may ever be wrong.
"""

import sys

from measure import DATA, known_answers, print_study, study_options

if __name__ == "__main__":
    options = study_options(__doc__, 30, "native", "cpsat").parse_args()
    graphs = {row["file"].removesuffix(".col"): row for row in known_answers("graphs")}
    study = print_study(
        {name: DATA / "graphs" / row["file"] for name, row in graphs.items()},
        options,
        expected={name: int(row["chromatic_number"]) for name, row in graphs.items()},
    )
    sys.exit(not study.agree if study else "no graph has such a name")
