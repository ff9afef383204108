"""The name given to `-o` promises a format: it is written, or refused."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import click
import pytest

from cspkit.cli import main
from cspkit.errors import InputError
from cspkit.files import write_file

COMMANDS = ["solve zebra", "solve send_more --all", "queens 6", "explain zebra", "tile 3x20 --all"]
OF_A_STUDY = {".svg": "<svg", ".tex": "\\begin{tabular}", ".csv": "zebra,,native,"}


@pytest.mark.parametrize("ending", [".svg", ".XML", ".tex", ".csv", ".html", ".docx", ".yaml"])
@pytest.mark.parametrize("command", [*COMMANDS, "compare zebra --backend native"])
def test_plain_text_is_not_saved_as_another_format(cli, tmp_path, command, ending):
    done = cli(*command.split(), "-o", tmp_path / f"z{ending}")
    if command.startswith("compare") and ending in OF_A_STUDY:
        assert done.returncode == 0 and OF_A_STUDY[ending] in (tmp_path / f"z{ending}").read_text()
        return
    assert done.returncode == 2 and not list(tmp_path.iterdir())
    assert any(remedy in done.stderr for remedy in (".txt", "--sizes", "one tiling"))


@pytest.mark.parametrize("command", [*COMMANDS, "compare zebra --backend native"])
def test_json_is_implied_and_text_has_many_names(cli, tmp_path, command):
    for name in "z.json", "z.out", "z.2", "z":
        assert cli(*command.split(), "-o", tmp_path / name).returncode == 0
    assert json.loads((tmp_path / "z.json").read_text())["status"] == "sat"
    assert not (tmp_path / "z.2").read_text().startswith("{")


def test_a_model_may_show_itself_as_a_picture(cli, tmp_path):
    (file := tmp_path / "dot.py").write_text(
        "import cspkit as csp\n"
        "def build():\n"
        "    m = csp.Model(); m.maximize(m.var('r', range(4))); return m\n"
        "def show(s):\n"
        '    return f\'<svg><circle r="{s["r"]}"/></svg>\'\n'.replace('s["r"]', "s.objective")
    )
    done = cli("solve", file, "-o", tmp_path / "dot.svg")
    assert (tmp_path / "dot.svg").read_text() == '<svg><circle r="3"/></svg>\n'
    assert "objective = 3" in done.stderr
    done = cli("solve", file, "-o", tmp_path / "dot.tex")
    assert done.returncode == 2 and "circle" in done.stdout
    assert cli("solve", file, "--json", "-o", tmp_path / "other.svg").returncode == 2


def test_a_file_that_another_program_holds_open(tmp_path, monkeypatch):
    (held := tmp_path / "sheet.txt").write_text("old")
    replace = Path.replace

    def as_on_windows(source, target):
        if target == held:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match=r"close it.*sheet-\w+\.txt"):
        write_file(held, "new")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["new", "old"]


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(main, "_abandon", lambda *streams: None)
    with pytest.raises(SystemExit, match="141"), main._until_the_pipe_closes():
        raise OSError(errno.EINVAL, "Invalid argument")
    with pytest.raises(OSError, match="a:b"), main._until_the_pipe_closes():
        raise OSError(errno.EINVAL, "Invalid argument", "a:b")


def test_a_pattern_is_not_taken_for_file_names(tmp_path, monkeypatch, capsys):
    (tmp_path / "docs").mkdir()
    (tmp_path / "words.txt").write_text("dove\ndocs\ncat\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", type("os", (), {**vars(click.core.os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", "cspkit crossword match do?? --words words.txt".split())  # noqa: SIM905
    assert main.run() == 0
    assert "DOVE" in capsys.readouterr().out.upper()


def test_a_warning_about_an_option_names_no_line_of_a_library():
    command = [sys.executable, "-m", "cspkit", "explain", "australia", "--assume", "WA=pink"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr.startswith("warning: 'pink' is not a value of WA")
