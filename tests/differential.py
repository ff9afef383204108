"""A long run of random models on every backend: `python -m tests.differential --seconds 60`.

A refusal or a time-out is counted, and is no fault: neither gives a wrong answer.
"""

import argparse
import re
import sys
import time
import traceback
from collections import Counter, defaultdict
from functools import partial
from itertools import count

import cspkit as csp
from tests import harness, random_models
from tests.engine import tangles
from tests.meanings import CONDITIONS, NUMBERS

RULES = [*CONDITIONS, *NUMBERS]
BACKENDS = [*harness.INSTALLED, "auto"]
OUTCOMES = ("agreed", "refused", "timed out", "faults")

SMALL = [
    lambda turn: random_models.one_rule(RULES[turn % len(RULES)], turn // len(RULES)),
    random_models.mixed,
    random_models.themed,
    lambda turn: random_models.mixed(f"odd {turn}", odd=True),
    lambda turn: random_models.mixed(f"wide {turn}", wide=True),
]
LARGE = [random_models.large, partial(random_models.themed, room=10**9), random_models.broad]


def learning_runs(number):
    """Checking mode against brute force or the plain search, and short turns against CP-SAT."""
    turn, kind = divmod(number, 8)
    if kind < len(SMALL):
        if len((case := SMALL[kind](turn)).solutions) <= 400:
            keywords = {"backend": "native", "learning": "check", "tabulate": turn % 4 == 0}
            yield "brute force", partial(harness.check, case, time_limit=2, **keywords)
        return
    model, on = tangles.permutation(turn) if kind == 7 and turn % 2 else tangles.tangle(number)
    yield "plain search", partial(tangles.check, model, on, seed=turn % 2 or None, time_limit=1)
    yield "cpsat", partial(_take_turns, model, on)
    if kind == 5 and turn % 4 == 0:
        large = partial(harness.check_large, random_models.large(turn), "native")
        yield "cpsat, large", tangles.short_turns()(large)


def _take_turns(model, on):
    with tangles.short_turns():
        ours, theirs = (csp.Solver(model, backend=b, time_limit=1) for b in ("native", "cpsat"))
        one, other = ours.solve(), theirs.solve()
        if not (one.complete and other.complete):
            raise csp.LimitReached
        assert (one.status, one.objective) == (other.status, other.objective)
        assert ours.count(on[:2]) == theirs.count(on[:2])


def runs(number, options):
    """Each backend, with a function that checks it on the model of this number."""
    if options.learning:
        yield from learning_runs(number)
        return
    makers = LARGE if options.large else SMALL
    turn, kind = divmod(number, len(makers))
    case = makers[kind](turn)
    if makers[kind] is random_models.broad:
        for backend in options.backend or ["native"]:
            yield backend, partial(harness.check_near_planted, case, backend)
    elif options.large:
        for backend in options.backend or ["native", "dlx"]:
            yield backend, partial(harness.check_large, case, backend, time_limit=3)
    else:
        for keywords in harness.settings_for(case, options.backend or BACKENDS):
            yield keywords["backend"], partial(harness.check, case, time_limit=10, **keywords)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--start", type=int, default=0, help="the number of the first model")
    parser.add_argument("--backend", action="append", choices=BACKENDS)
    parser.add_argument("--faults", type=int, default=5, help="stop after this many")
    parser.add_argument("--large", action="store_true", help="bigger models, against CP-SAT")
    parser.add_argument("--learning", action="store_true", help="put the learning search to work")
    options = parser.parse_args()
    tallies, reasons = defaultdict(Counter), defaultdict(list)
    for number in count(options.start):
        for backend, run in runs(number, options):
            try:
                run()
                tallies["agreed"][backend] += 1
            except csp.Unsupported as refusal:
                tallies["refused"][backend] += 1
                reason = re.sub(r"\d[\d,]*", "N", str(refusal).rpartition(": ")[2])
                reasons[f"{backend} refused: {reason[:70]}"].append(number)
            except csp.LimitReached:
                tallies["timed out"][backend] += 1
                reasons[f"{backend} timed out"].append(number)
            except Exception:
                tallies["faults"][backend] += 1
                which = f"--backend {backend}{' --large' * options.large}"
                which = "--learning" if options.learning else which
                print(f"To repeat: --start {number} --seconds 0 {which}")
                print(traceback.format_exc(limit=-2), flush=True)
        if time.process_time() >= options.seconds or tallies["faults"].total() >= options.faults:
            break
    print(f"models {options.start} to {number}, in {time.process_time():.0f} s of CPU time")
    for outcome in OUTCOMES:
        print(f"{outcome}: {tallies[outcome].total()} runs {dict(tallies[outcome]) or ''}")
    for reason, numbers in sorted(reasons.items()):
        print(f"{len(numbers):6} {reason} (first at {numbers[0]})")
    return int(bool(tallies["faults"]))


if __name__ == "__main__":
    sys.exit(main())
