"""The shape of the package: its public names, and what a plain solve imports."""

import ast
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import cspkit as csp
from tests import surface

PACKAGE = Path(csp.__file__).parent


def test_every_public_name_is_in_the_manual_and_on_record():
    words, record = surface.words_in_the_manual(), surface.RECORD.read_text(encoding="utf-8")
    names = [(module, name) for module in surface.MODULES for name in import_module(module).__all__]
    assert [name for _, name in names if name not in words] == []
    assert [name for module, name in names if f"{module}.{name}" not in record] == []


def test_what_was_promised_is_kept():
    """After adding an argument or a flag, run `python -m tests.surface`."""
    promised = surface.RECORD.read_text(encoding="utf-8").removeprefix(surface.HEADING).splitlines()
    assert sorted(set(promised) - set(surface.surface())) == []


def test_no_private_name_is_imported():
    private = [
        f"{path.relative_to(PACKAGE)} imports {alias.name}"
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name.startswith("_") and not alias.name.endswith("__")
    ]
    assert private == []


def test_a_plain_solve_imports_nothing_heavy():
    program = (
        "import sys, cspkit as csp; model = csp.load('queens');"
        "assert csp.solve(model) and csp.count(model) == 92; print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert not {"ortools", "networkx", "rich", "loky", "matplotlib", "numpy.ma"} & set(
        done.stdout.split()
    )


def test_a_variable_has_all_its_operators_in_a_process_that_has_only_unpickled_it():
    program = "import pickle, sys; x = pickle.load(sys.stdin.buffer); print(abs(x) + [1, 2])"
    pickled = pickle.dumps(csp.Model().var("x", range(3)))
    done = subprocess.run([sys.executable, "-c", program], input=pickled, capture_output=True)
    assert done.stdout.strip() == b"[abs(x) + 1, abs(x) + 2]", done.stderr
