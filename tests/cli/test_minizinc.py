"""cspkit as a FlatZinc solver, and under the real MiniZinc."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cspkit as csp
from cspkit.formats.minizinc import LIBRARY

RUN = [sys.executable, "-m", "cspkit", "minizinc", "run"]
THREE = "var 1..3: x :: output_var; var 1..5: unshown;"
UPWARD = ":: int_search([x], input_order, indomain_min, complete)"


@pytest.fixture
def run(cli, tmp_path):
    def call(text, flags=""):
        (tmp_path / "a.fzn").write_text(text)
        done = cli("minizinc", "run", *flags.split(), tmp_path / "a.fzn")
        assert done.returncode == 0
        return done.stdout.replace("\n----------", "").replace("x = ", "").split()

    return call


@pytest.mark.parametrize(
    ("goal", "flags", "printed"),
    [
        ("satisfy", "", "1;"),
        ("satisfy", "-a", "1; 2; 3; =========="),
        ("satisfy", "-n 2", "1; 2;"),
        ("satisfy", "-a -n 3", "1; 2; 3;"),
        ("satisfy", "-n 4 -r 5 -t 60000", "1; 2; 3; =========="),
        ("maximize x", "", "3; =========="),
        ("maximize x", "-a", "1; 2; 3; =========="),
        ("maximize x", "-i -n 1", "1; 2; 3; =========="),
        ("maximize x", "-f -p 2", "3; =========="),
        ("maximize x", "--backend cpsat", "3; =========="),
        ("minimize 0", "-a", "1; =========="),
    ],
)
def test_flags_and_status_lines(run, goal, flags, printed):
    assert run(f"{THREE} solve {UPWARD} {goal};", flags) == printed.split()


@pytest.mark.parametrize("flags", ["", "-a", "-n 2"])
@pytest.mark.parametrize("goal", ["satisfy", "minimize x"])
def test_no_solution(run, goal, flags):
    text = f"{THREE} constraint int_lt(x, x); solve {goal};"
    assert run(text, flags) == ["=====UNSATISFIABLE====="]


def pigeons(goal):
    """Of 20 holes, x are shut. To prove that 14 pigeons need 14 takes the textbook for ever."""
    lines = ["var 0..9: x :: output_var;", *(f"var 1..20: p{n};" for n in range(14))]
    lines += [f"constraint int_lin_le([1, 1], [p{n}, x], 20);" for n in range(14)]
    lines += [
        f"constraint int_lin_ne([2, -2], [p{a}, p{b}], 0);" for a in range(14) for b in range(a)
    ]
    return "\n".join([*lines, goal])


def test_a_search_cut_short_claims_nothing(run):
    hopeless = pigeons("constraint int_le(7, x); solve satisfy;")
    for flags in "-t 1", "-t 200 -a":
        assert run(hopeless, f"{flags} --backend textbook") == ["=====UNKNOWN====="]
    endless = "array [1..40] of var bool: b :: output_array([1..40]); solve satisfy;"
    assert "==========" not in run(endless, "-a -t 200")


@pytest.mark.parametrize("goal", ["x", "tenth"])
def test_an_objective_with_no_bound_is_not_called_optimal(run, cli, tmp_path, goal):
    text = f"""var int: x :: output_var; var int: tenth; constraint int_le(0, x);
        constraint int_div(x, 10, tenth) :: defines_var(tenth);
        solve :: int_search([x], input_order, indomain_max, complete) maximize {goal};"""
    with pytest.warns(UserWarning, match="no bounds"):
        assert run(text) == ["2147483646;"]
        done = cli("solve", tmp_path / "a.fzn")
    assert done.returncode == 3 and "not proved optimal" in done.stderr


def test_statistics(run):
    lines = " ".join(run(f"{THREE} solve maximize x;", "-s"))
    assert "%%%mzn-stat: objective=3 %%%mzn-stat: objectiveBound=3 " in lines and lines.endswith(
        "%%%mzn-stat-end"
    )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_best_so_far(tmp_path, stop):
    (tmp_path / "a.fzn").write_text(pigeons("solve maximize x;"))
    command = [*RUN, "-v", "-t", "60000", "--backend", "textbook", tmp_path / "a.fzn"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        assert "objective" in process.stderr.readline()
        process.send_signal(stop)
        printed = process.stdout.read().splitlines()
    assert process.returncode == 0 and printed[0].startswith("x = ") and printed[1:] == ["-" * 10]


def test_without_minizinc_the_message_says_how_to_get_it(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.mzn").write_text("var 1..3: x;")
    done = cli("solve", tmp_path / "a.mzn")
    assert done.returncode == 2 and "minizinc.org" in done.stderr


@pytest.fixture
def minizinc(cli, tmp_path, monkeypatch):
    """Runs a model under the real program, with cspkit registered."""
    if not shutil.which("minizinc"):
        pytest.skip("MiniZinc is not installed")
    assert cli("minizinc", "register", tmp_path / "solvers").returncode == 0
    monkeypatch.setenv("MZN_SOLVER_PATH", str(tmp_path / "solvers"))

    def call(text, *flags):
        (tmp_path / "model.mzn").write_text(text)
        command = ["minizinc", *flags, tmp_path / "model.mzn"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return call


# Each has a constraint on x, y and b, and the predicate that must reach us whole.
GLOBALS = {
    "all_different(x) /\\ all_equal(y)": "fzn_all_different_int fzn_all_equal_int",
    "alldifferent_except_0(x) /\\ nvalue(y) = count(x, 0)": "except nvalue count_eq",
    "table(x, array2d(1..2, 0..2, [0, 1, 2, 3, 3, 1]))": "cspkit_table",
    "table(b, [| true, false | false, false |]) /\\ lex_less(b, [x[0] > 1])": "table lex_less_bool",
    "regular(x, 2, 2, [| 1, 2 | 0, 1 |], 1, {2}) /\\ lex_lesseq(y, x)": "regular lex_lesseq_int",
    "regular(y, 2, 0..1, array2d(1..2, 0..1, [1, 2, 0, 1]), 1, {2})": "cspkit_regular",
    "circuit(x) /\\ subcircuit(y)": "cspkit_circuit cspkit_subcircuit",
    "inverse(x, y)": "cspkit_inverse",
    "cumulative(x, array1d(0..2, y), array1d(0..2, [1, 2, 1]), 3)": "fzn_cumulative",
    "disjunctive(y, [x[0], x[1], 1]) /\\ disjunctive([x[1], y[1]], [1, 2])": "disjunctive strict",
    "diffn(y, [x[0], x[1], x[2]], [1, 2, x[0]], [2, 0, 2])": "fzn_diffn",
    "global_cardinality(x, [0, 3], [y[1], y[2]])": "fzn_global_cardinality",
    "global_cardinality_closed(x, [1, 2], [1, 0], [2, 2])": "fzn_global_cardinality_low_up_closed",
    "bin_packing(3, y, [2, 1, 2]) /\\ bin_packing_load(x, y, [2, 1, 2])": "packing_capa load",
    "max(x) = min(y) + 1 /\\ pow(x[0] - 1, 2) = -3 div (x[1] - 2)": "maximum minimum int_pow",
    "(b[1] -> all_different(x)) /\\ b[2] = (x[y[1]] mod -2 = 1)": "ne_reif int_mod",
}


@pytest.mark.parametrize("constraint", GLOBALS)
def test_globals_come_whole_and_mean_what_minizincs_decompositions_do(minizinc, constraint):
    text = f"""include "globals.mzn";
        array[0..2] of var 0..3: x; array[1..3] of var 0..3: y; array[1..2] of var bool: b;
        constraint {constraint};
        constraint b[1] \\/ {"true" if "b[" in constraint or "(b" in constraint else "false"};
        output [show(x), show(y), show(b)];"""
    flat = minizinc(text, "--solver", "cspkit", "-c", "--output-fzn-to-stdout", "-O-")
    assert all(name in flat for name in GLOBALS[constraint].split())
    ours = minizinc(text, "--solver", "cspkit", "-a").splitlines()
    theirs = minizinc(text, "--solver", "gecode", "-G", "std", "-a").splitlines()
    assert sorted(ours) == sorted(theirs) and len(ours) > 2


def test_the_library_hides_nothing_that_the_rest_of_minizincs_needs(minizinc):
    standard = Path(json.loads(minizinc("", "--config-dirs"))["mznStdlibDir"], "std")
    others = (path for path in standard.glob("*.mzn") if not (LIBRARY / path.name).exists())
    needed = {name for path in others for name in re.findall(r"\w+", path.read_text("utf-8"))}
    for ours in LIBRARY.iterdir():
        texts = (path.read_text("utf-8") for path in (standard / ours.name, ours))
        hidden, own = (set(re.findall(r"predicate (fzn_\w+)", text)) for text in texts)
        assert hidden & needed <= own, ours.name


COLOURS = """enum Colour = {red, green, blue};
int: n;
array[1..n] of var Colour: x;
constraint :: "neighbours differ" forall(i in 2..n)(x[i - 1] != x[i]);
constraint x[1] = x[n];
solve :: int_search(x, input_order, indomain_max) satisfy;
output [join(" ", [show(c) | c in x])];
"""


def test_solving_a_model_with_its_data(minizinc, cli, tmp_path):
    (model := tmp_path / "colours.mzn").write_text(COLOURS)
    (data := tmp_path / "three.dzn").write_text("n = 3;")
    assert cli("solve", model, data).stdout == "blue green blue\n"
    assert cli("solve", model, "-p", "n=4", "--count").stdout == "6\n"
    assert csp.count(csp.load(model, data=data)) == 6
    missing = cli("solve", model)
    assert missing.returncode == 2 and "`n'" in missing.stderr


def test_explaining_a_model_names_its_own_lines(minizinc, tmp_path):
    (model := tmp_path / "colours.mzn").write_text(COLOURS)
    found = csp.explain(csp.load(model, n=4), assume={"x[1]": 1, "x[2]": 1})
    assert [(each.name, each.file, each.line) for each in found.constraints] == [
        ("neighbours differ", str(model), 4)
    ]


def test_slips_in_naming_the_data(minizinc, cli, tmp_path):
    (model := tmp_path / "colours.mzn").write_text(COLOURS)
    (data := tmp_path / "three.dzn").write_text("n = 3;")
    for arguments, message in [
        ([model, "-p", "m=3"], "no parameter 'm'; it takes n"),
        ([data, model], "name the .mzn file first"),
        (["queens", data], "only a .mzn model takes more"),
    ]:
        done = cli("solve", *arguments)
        assert done.returncode == 2 and message in done.stderr


def test_minizincs_warnings_and_late_errors_are_passed_on(minizinc, cli, tmp_path):
    (model := tmp_path / "a.mzn").write_text("var 1..3: x; constraint x > 5;")
    with pytest.warns(UserWarning, match=r"inconsistency detected\n.*a\.mzn:1"):
        assert cli("solve", model).returncode == 1
    model.write_text("""var 1..3: x; solve :: int_search([x], input_order, indomain) satisfy;
        output [assert(fix(x) < 3, "too big", "é\\n----------")];""")
    done = cli("solve", model, "--all")
    assert done.stdout.count("é\n----------") == 2
    assert done.returncode == 2 and "too big" in done.stderr


def test_a_registration_left_by_another_installation_is_not_used(minizinc, cli, tmp_path):
    stale = tmp_path / "solvers" / "cspkit.msc"
    stale.write_text(json.dumps(json.loads(stale.read_text()) | {"mznlib": "/gone"}))
    (model := tmp_path / "colours.mzn").write_text(COLOURS)
    assert cli("solve", model, "-p", "n=3").stdout == "blue green blue\n"


def test_minizinc_passes_on_every_flag(minizinc):
    flags = ["-Dn=3", "-n", "2", "-f", "-p", "1", "-r", "7", "-s", "-v", "-t", "60000"]
    printed = minizinc(COLOURS, "--solver", "cspkit", "--backend", "dlx", *flags)
    assert printed.count("----------") == 2 and "mzn-stat: nodes=" in printed
