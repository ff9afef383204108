"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def save_minizinc_files(page):
    """Each has its name in its first line."""
    for block in blocks(page, "minizinc"):
        if not shutil.which("minizinc"):
            pytest.skip("MiniZinc is not installed")
        Path(block.split()[1]).write_text(block)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks share one namespace, and those with `>>>` must print what they show."""
    monkeypatch.chdir(tmp_path)
    save_minizinc_files(page)
    names = {"__name__": "example"}
    for block in blocks(page):
        if ">>>" in block:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            exec(compile(block, page.name, "exec"), names)


def test_the_minizinc_pages_commands_print_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_minizinc_files(page := ROOT / "docs" / "minizinc.md")
    at_home = os.environ | {"HOME": str(tmp_path)}
    for example in "".join(blocks(page, "console")).split("$ ")[1:]:
        command, _, shown = example.partition("\n")
        words = [sys.executable, "-m"] * command.startswith("cspkit") + shlex.split(command)
        done = subprocess.run(words, capture_output=True, text=True, env=at_home)
        assert done.returncode == ("No solution" in shown), done.stderr
        assert doctest.OutputChecker().check_output(shown or "...", done.stdout, doctest.ELLIPSIS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
