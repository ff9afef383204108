"""Starts the `cspkit` command, most of whose time on a small model goes in imports."""

import gc
import os


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts threads that only spin
    gc.set_threshold(100_000)
    from cspkit.cli.main import main as command

    try:
        command()
    finally:
        gc.freeze()  # spares the interpreter a last collection


if __name__ == "__main__":
    main()
