"""Shared fixtures, and a rebuild of the engine so that no stale extension hides an edit."""

import os
import signal
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"


def stale():
    """Is an extension missing, or older than its module or than any file of C types?"""
    types = list((ROOT / "cspkit").rglob("*.pxd"))
    newest = max(path.stat().st_mtime for path in types)
    for path in types:
        extension, source = path.with_suffix(EXTENSION_SUFFIXES[0]), path.with_suffix(".py")
        built = extension.stat().st_mtime if extension.exists() else 0
        if path.stem != "machine" and built < max(newest, source.stat().st_mtime):
            return True
    return False


def pytest_configure(config):
    os.environ["PYTHONPATH"] = str(ROOT)  # for the commands that tests start
    # A shell's background job starts deaf to Ctrl-C, as would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput") and not os.environ.get("CSPKIT_INTERPRETED") and stale():
        build = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
        subprocess.run(build, cwd=ROOT, check=True)


@pytest.fixture(scope="session")
def data():
    """The folder of outside inputs with known answers."""
    if not DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return DATA


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("solve", path)` gives .returncode, .stdout, .stderr."""
    from cspkit.cli.main import run

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return call
