"""The `cspkit` command: finds the subcommand, and turns errors into messages and exit statuses."""

import errno
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn, TextIO

import click

import cspkit
from cspkit.cli.output import Exit, say
from cspkit.errors import CspError, LimitReached, WrongAnswer
from cspkit.model.source import is_library

# A command is the attribute of its own name in its module, which is imported only if it is run.
# It returns its exit status.
COMMANDS = {
    "solve": "cspkit.cli.solve",
    "compare": "cspkit.cli.compare",
    "explain": "cspkit.cli.explain",
    "trace": "cspkit.cli.trace",
    "grade": "cspkit.cli.grade",
    "exam": "cspkit.cli.exam",
    "models": "cspkit.cli.models",
    "minizinc": "cspkit.cli.minizinc",
    "sudoku": "cspkit.cli.sudoku",
    "puzzle": "cspkit.cli.puzzle",
    "queens": "cspkit.cli.queens",
    "tile": "cspkit.cli.tile",
    "crossword": "cspkit.cli.crossword",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        return (
            getattr(import_module(COMMANDS[cmd_name]), cmd_name) if cmd_name in COMMANDS else None
        )

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and (near := get_close_matches(args[0], COMMANDS, 1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    # Left to itself, click takes a closed pipe for exit status 1, which here means "no solution".

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _until_the_pipe_closes():  # --help prints here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _until_the_pipe_closes():
            status = super().invoke(ctx)
            sys.stdout.flush()
            return status


@contextmanager
def _until_the_pipe_closes() -> Iterator[None]:
    """The reader has all that it wants, as `head` does."""
    try:
        yield
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        _abandon(sys.stdout, sys.stderr)
        sys.exit(Exit.CLOSED_PIPE)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to one as an invalid argument. A bad path comes with its name."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _abandon(*streams: TextIO) -> None:
    """Or flushing them on the way out fails again."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(
    cspkit.__version__,
    message=f"cspkit %(version)s (engine {'compiled' if cspkit.COMPILED else 'interpreted'})",
)
def commands() -> None:
    """Declare a puzzle once, solve it on several backends, and check the answers.

    Exit status: 0 solved, 1 proved to have no solution, 2 bad input or usage, 3 a limit cut the
    question short, 4 backends disagree, 130 interrupted.
    """


def run(arguments: list[str] | None = None) -> int:
    try:
        # Expanding arguments as Unix shells do would take a pattern such as do?? for file names.
        status = commands.main(
            arguments, "cspkit", standalone_mode=False, windows_expand_args=False
        )
        return int(status or Exit.SOLVED)
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        say("interrupted")
        return Exit.INTERRUPTED
    except LimitReached as error:
        say(str(error))
        return Exit.CUT_SHORT
    except MemoryError:
        say("ran out of memory")
        return Exit.CUT_SHORT
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        say(f"the output cannot be written: {error.strerror}" if full else str(error))
        return Exit.BAD_INPUT
    except CspError as error:
        say(str(error))
        return Exit.DISAGREE if isinstance(error, WrongAnswer) else Exit.BAD_INPUT


def _show_warning(message: Any, category: Any, filename: str, lineno: int, *rest: Any) -> None:
    place = "" if is_library(filename) else f"{filename}, line {lineno}: "
    say(f"{place}warning: {message}")


class _Terminated(SystemExit):
    """Raised on SIGTERM, so as to tidy up on the way out.

    A compiled module can swallow any exception while it is imported. Then the signal is sent again.
    """

    heeded = False

    def __del__(self) -> None:
        if not self.heeded:
            again = threading.Timer(0.01, signal.raise_signal, [signal.SIGTERM])
            again.daemon = True
            again.start()


def _terminate(*_: Any) -> NoReturn:
    raise _Terminated(Exit.TERMINATED)


def main() -> NoReturn:
    sys.set_int_max_str_digits(0)  # a count can have any number of digits
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    warnings.showwarning = _show_warning  # type: ignore[assignment]
    signal.signal(signal.SIGTERM, _terminate)
    try:
        with _until_the_pipe_closes():
            status = run()
    except _Terminated as stop:
        stop.heeded = True
        raise
    except OSError:  # even the message could not be written
        status = Exit.BAD_INPUT
    except Exception:  # Python's own status would be 1, which here means "no solution"
        traceback.print_exc()
        status = Exit.CRASHED
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            _abandon(stream)
    sys.exit(status)
