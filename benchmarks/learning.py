"""Models that need learning or a good bound: the default backend beside one CP-SAT worker.

    python benchmarks/learning.py [NAME ...] [--backends auto cpsat] [--seconds 20] [--shift 0]

Times are CPU seconds for `solve`, preparation included; declaring the model is left out. The
limit is wall time. The target: the first backend finishes whatever the second does, at twice its
speed in geometric mean. Only answers that contradict each other make the command fail.
"""

import sys
from statistics import geometric_mean

from learning_models import models
from measure import print_study, study_options


def main():
    parser = study_options(__doc__, 20, "auto", "cpsat")
    parser.add_argument("--shift", type=int, default=0, help="draw the instances with other seeds")
    options = parser.parse_args()
    chosen = {
        name: build()
        for name, build in models(options.shift).items()
        if any(part in name for part in options.names or [""])
    }
    if not (study := print_study(chosen, options)):
        parser.error(f"no instance has such a name; they are {', '.join(models())}")
    ours, *peers = study.solvers
    for peer in peers:
        pairs = zip(study.times(ours), study.times(peer), strict=True)
        if ratios := [theirs / mine for mine, theirs in pairs if mine and theirs]:
            speed = f"{geometric_mean(ratios):.2f}× {peer}'s speed"
            print(f"Of {len(ratios)} finished by both: {ours} at {speed}, in geometric mean.")
    return not study.agree


if __name__ == "__main__":
    sys.exit(main())
