"""Counting exact covers beside xcover (`pip install xcover`) and `pentominoes.c`, on one thread.

    python benchmarks/exact_cover.py [xcover] [c]

cspkit and xcover start from the file, and are warmed first, as xcover compiles itself on its first
call. A peer that cannot be had is skipped.
"""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from measure import need_data, print_table, timed, timed_process

import cspkit as csp

# For each file, how many times faster than xcover it is to be counted.
TARGETS = {"langford_12": 1, "queens_13": 1, "pentomino_6x10": 4}
DOMINO_SECONDS = 1
C_TARGET = 1.25  # times its time, at most


def ours(path, method):
    return csp.count(csp.load(path), backend="dlx", method=method)


def theirs(path):
    from xcover import covers

    lines = [line for line in path.read_text().splitlines() if not line.startswith("|")]
    primary, _, secondary = lines[0].partition("|")
    options = [line.split() for line in lines[1:]]
    return sum(1 for _ in covers(options, primary=primary.split(), secondary=secondary.split()))


def beside_c(folder) -> bool:
    """The best of five runs each, by turns. Is the target missed?"""
    if not shutil.which("cc"):
        print("skipped pentominoes.c: there is no C compiler")
        return False
    count = partial(ours, folder / "pentomino_6x10.dlx", "auto")
    with tempfile.TemporaryDirectory() as scratch:
        source, program = Path(__file__).with_name("pentominoes.c"), Path(scratch, "pentominoes")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        runs = [(*timed_process([program]), *timed(count)) for _ in range(5)]
    assert all(int(done.stdout) == found == 9356 for _, done, _, found in runs)
    peer, time = (min(run[side] for run in runs) for side in (0, 2))
    row = ["pentomino_6x10", f"{peer:.2f}", f"{time:.2f}", f"{time / peer:.2f}×", f"{C_TARGET}×"]
    print_table(["Count", "C, s", "auto, s", "auto takes", "Target"], [row])
    return time / peer > C_TARGET


def beside_xcover(folder) -> bool:
    """Is a target missed?"""
    if not find_spec("xcover"):
        print("skipped xcover: it is not installed")
        return False
    expected = dict(line.split() for line in (folder / "expected.tsv").read_text().splitlines())
    for warm in (theirs, partial(ours, method="auto")):
        warm(folder / "queens_8.dlx")

    def seconds(name, count):
        repeats = 1 if name.startswith("pentomino") else 3
        time, found = timed(partial(count, folder / f"{name}.dlx"), repeats)
        assert found == int(expected[f"{name}.dlx"]), f"{name}: counted {found}"
        return time

    rows, missed = [], False
    for name, target in TARGETS.items():
        peer = seconds(name, theirs)
        times = [seconds(name, partial(ours, method=m)) for m in ("links", "masks", "auto")]
        ratio = peer / times[-1]
        missed |= ratio < target
        rows.append([name, *(f"{t:.2f}" for t in (peer, *times)), f"{ratio:.1f}×", f"{target}×"])
    dominoes = seconds("domino_12x12", partial(ours, method="auto"))
    missed |= dominoes > DOMINO_SECONDS
    rows.append(["domino_12x12", "", "", "", f"{dominoes:.2f}", "", f"{DOMINO_SECONDS} s"])
    header = ["Count", "xcover, s", "links, s", "masks, s", "auto, s", "auto is faster", "Target"]
    print_table(header, rows)
    return missed


def main() -> int:
    peers, folder = {"xcover": beside_xcover, "c": beside_c}, need_data() / "exact-cover"
    if not peers.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    return int(sum(peers[name](folder) for name in sys.argv[1:] or peers) > 0)


if __name__ == "__main__":
    sys.exit(main())
