"""Reading FlatZinc files of about 2 MB and 20 MB, which `minizinc` makes from three models.

The target: the large ones take a few seconds, and memory in proportion.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import print_table

from cspkit.formats.minizinc import register_for_now

PAIRS = "forall(i, j in 1..n where i < j)"
MODELS = {
    "Linear disequalities": (
        f"{PAIRS}(x[i] != x[j] /\\ x[i] + i != x[j] + j /\\ x[i] - i != x[j] - j)",
        (130, 405),
    ),
    "Disjunctions": (f"{PAIRS}(x[i] + i mod 7 < x[j] \\/ x[j] + j mod 7 < x[i])", (92, 285)),
    "Sums of conditions": ("forall(i in 1..n)(x[i] = sum(j in 1..n)(j * (x[j] = i)))", (77, 238)),
}
READ = """import resource, sys, time, cspkit
started = time.process_time()
cspkit.load(sys.argv[1])
print(f"{time.process_time() - started:.1f} s, {resource.getrusage(0).ru_maxrss // 1024} MB")"""


def main():
    rows = []
    with TemporaryDirectory() as scratch:
        model, flat = Path(scratch, "model.mzn"), Path(scratch, "model.fzn")
        for name, (constraint, sizes) in MODELS.items():
            model.write_text(f"int: n; array[1..n] of var 0..9 * n: x; constraint {constraint};")
            rows.append([name])
            for size in sizes:
                flatten = ["minizinc", "-c", "--solver", register_for_now(scratch), f"-Dn={size}"]
                subprocess.run([*flatten, model], check=True)
                cost = subprocess.check_output([sys.executable, "-c", READ, flat], text=True)
                rows[-1] += [f"{flat.stat().st_size / 1e6:.0f} MB", cost.strip()]
    print_table(["Constraints", "File", "Reading", "File", "Reading"], rows)


if __name__ == "__main__":
    main()
