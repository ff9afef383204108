"""Fuzz our parsers with atheris: `python -m tools.fuzz [--seconds 20] [PARSER...]`.

A fault is any exception but `InputError`, or a small input that takes seconds or gigabytes. The
first input for each place that fails is saved, and the run goes on. Needs `pip install atheris`.
"""

import argparse
import os
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

SLOW = 3  # seconds of CPU for one input
MEMORY = 3 * 2**30
LONGEST = 4096  # bytes in an input
UNWATCHED = ["backends", "engine", "solving", "model"]  # paths through these are no parser's

TOKEN = re.compile(rb'"[^"]*"|-?\w+|\s+|.', re.DOTALL)
AWKWARD = [
    *b"0 -1 1 37 256 999999 4611686018427387904 9999999999999999999 1e999 NaN 1.5 null".split(),
    *rb'true [] {} [[]] "" "\ud800" "\u0000" 3..1 -9..9 0..99999999999 1x0 () {1} set()'.split(),
    *(each.encode() for each in ("", "\r", "\0", "²", "٣", "ß", "İ", "\u0301", "\u2028", "\xa0")),
]


class Slow(BaseException):
    """Not an Exception, so that no parser can catch it."""


def fuzz(name: str, seconds: float, folder: Path) -> None:
    """Never returns: libFuzzer takes over the process."""
    root = Path(__file__).parent.parent
    unwatched = [  # atheris wants each module's own name, not its package's
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        for layer in UNWATCHED
        for path in (root / "cspkit" / layer).rglob("*.py")
    ]
    with atheris.instrument_imports(include=["cspkit"], exclude=unwatched):
        import cspkit.loading
        from tests.parsers import attempt, samples_of

        for reader in cspkit.loading.READERS.values():
            __import__(reader)
    samples = samples_of(name)
    tokens = sorted({token for sample in samples for token in TOKEN.findall(sample)})
    corpus = folder / name
    corpus.mkdir(exist_ok=True)
    for number, sample in enumerate(samples):
        (corpus / f"sample-{number}").write_bytes(sample)
    places: set[str] = set()
    runs, deadline = 0, time.process_time() + seconds

    def mutate(data: bytes, longest: int, seed: int) -> bytes:
        """Changing a whole token usually keeps XML and JSON well formed, and so reaches further."""
        chance, pieces = random.Random(seed), TOKEN.findall(data)
        words = [at for at, piece in enumerate(pieces) if re.search(rb"\w", piece)]
        if not words or chance.random() < 0.4:
            return atheris.Mutate(data, longest)
        pieces[chance.choice(words)] = chance.choice(chance.choice([AWKWARD, tokens, pieces]))
        return b"".join(pieces)[:longest]

    def too_slow(*_: object) -> None:
        raise Slow(f"over {SLOW} s of CPU")

    def try_one(data: bytes) -> None:
        nonlocal runs
        runs += 1
        signal.setitimer(signal.ITIMER_PROF, SLOW)
        try:
            attempt(name, data, folder)
        except (Exception, Slow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if frame.filename != __file__][-1]
            place = f"{type(error).__name__} at {last.filename}:{last.lineno}"
            if place not in places:
                places.add(place)
                saved = folder / f"fault-{name}-{len(places)}"
                saved.write_bytes(data)
                print(f"{saved}: {place}: {error!s:.200}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() > deadline:
            print(f"{name}: {runs:,} inputs, {len(places)} faults", flush=True)
            os._exit(bool(places))

    signal.signal(signal.SIGPROF, too_slow)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    flags = [f"-max_len={LONGEST}", f"-artifact_prefix={folder}/", "-timeout=120", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], try_one, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", help="names from tests/parsers.py; all by default")
    parser.add_argument("--seconds", type=float, default=20, help="of CPU, for each parser")
    parser.add_argument("--folder", type=Path, help="for faults, and inputs to go on from")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    folder = options.folder or Path(tempfile.mkdtemp(prefix="cspkit-fuzz-"))
    folder.mkdir(parents=True, exist_ok=True)
    if options.child:
        fuzz(options.parsers[0], options.seconds, folder)
    from tests.parsers import PARSERS

    if unknown := set(options.parsers) - set(PARSERS):
        parser.error(f"no parser {unknown.pop()}; choose from {', '.join(PARSERS)}")
    failed = False
    for name in options.parsers or PARSERS:
        flags = ["--child", f"--seconds={options.seconds}", f"--folder={folder}"]
        with open(log := folder / f"{name}.log", "w") as stream:
            if subprocess.call([sys.executable, "-m", "tools.fuzz", name, *flags], stderr=stream):
                failed = True
                print(f"{name} failed; libFuzzer's own report is in {log}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
