"""Finding the reader, model files, and the time limit on reading."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import cspkit as csp
from cspkit.loading import read_statement

BUILD = "import cspkit as csp\ndef build(n=2):\n    return csp.Model()\n"

# Each takes seconds to read.
SLOW = {
    "xml": '<instance format="XCSP3"><variables><array id="x" size="[2000000]"> 0 1 </array>'
    "</variables><constraints><allEqual> x[] </allEqual></constraints></instance>",
    "col": "p edge 1000000 0",
    "py": "import cspkit as csp\ndef build():\n    model = csp.Model()\n"
    "    while True: model.add(model.bool(f'b{len(model.constraints)}'))",
    "dlx": "a b\n" + "a b\n" * 500_000,
    "non": "width 300\nheight 300\n"
    + "".join(f"{key}\n" + ("1," * 149 + "1\n") * 300 for key in ("rows", "columns")),
}


@pytest.mark.parametrize("kind", SLOW)
def test_a_time_limit_stops_a_reader(kind, tmp_path):
    (path := tmp_path / f"slow.{kind}").write_text(SLOW[kind])
    with ThreadPoolExecutor(1) as pool, pytest.raises(csp.LimitReached, match="in reading"):
        pool.submit(read_statement, path, {}, time_limit=0.02).result()


@pytest.mark.parametrize("command", ["solve", "compare", "explain", "trace"])
def test_a_command_is_cut_short_in_reading(command, cli, tmp_path):
    (path := tmp_path / "slow.dlx").write_text(SLOW["dlx"])
    assert "time limit was reached in reading" in cli(command, path, "--time-limit", "0.02").stderr
    answer = json.loads(cli(command, path, "--time-limit", "0.02", "--json").stdout)
    assert (answer["status"], answer["complete"]) == ("unknown", False)


def test_one_solution_is_asked_of_the_easier_model(tmp_path):
    (path := tmp_path / "a.col").write_text("p edge 2 1\ne 1 2")
    models = (read_statement(path, {"colors": 3}, question=q).model for q in ("one", "count"))
    assert list(map(csp.count, models)) == [1, 6]


def test_show_gets_the_defaults_of_build(cli, tmp_path):
    (path := tmp_path / "a.py").write_text(BUILD + "def show(solution, n): return n")
    assert (cli("solve", path).stdout, cli("solve", path, "-p", "n=5").stdout) == ("2\n", "5\n")


@pytest.mark.parametrize(
    ("show", "cause"),
    [("def show(solution): pass", "must return"), ("def show(solution, m): pass", "must take")],
)
def test_a_faulty_show(cli, tmp_path, show, cause):
    (path := tmp_path / "a.py").write_text(BUILD + show)
    assert f"line 4: show() {cause}" in cli("solve", path).stderr


def test_names_that_are_not_models(tmp_path):
    (tmp_path / "mine.py").write_text(BUILD)
    with pytest.raises(csp.InputError, match=r"did you mean .*mine\.py"):
        csp.load(tmp_path / "mine")
    with pytest.raises(csp.InputError, match="is an archive"):
        csp.load("a.tar.gz")
    with pytest.raises(csp.InputError, match=r"^australia: has no parameter 'colours'"):
        csp.load("australia", colours=2)
