"""Tables, plots and disagreements of a study, from rows that are made up here."""

import csv
from xml.etree import ElementTree

import pytest

import cspkit as csp
from cspkit.analysis.comparing import plots
from cspkit.analysis.comparing.disagreements import disputes
from cspkit.analysis.comparing.measures import Point, measured
from cspkit.analysis.comparing.runs import History, Moment, Row
from cspkit.analysis.comparing.study import Run
from cspkit.files import csv_text

ODD = r"=a|b_c $\x$ <i>&%"


def row(label, status, seconds=1.0, objective=None, bound=None, count=None, maximize=False):
    complete = status in ("unsat", "optimal") or (status == "sat" and objective is None)
    bound = objective if status == "optimal" else bound
    moments = [Moment(seconds / 2, objective, bound, maximize)] * (
        (objective, bound) != (None,) * 2
    )
    made = Row(label, status, complete, count, stats=csp.Stats(seconds=seconds))
    return made.with_history(moments)


def study(*lines):
    runs = []
    for name, *rows in lines:
        faults = list(filter(None, disputes(rows)))
        runs.append(Run(name, None, csp.Comparison(rows, "optima", faults)))
    return csp.Study(runs, 10.0)


SAMPLE = study(
    ("easy", row("a", "sat", 1), row(ODD, "sat", 4)),
    (ODD, row("a", "optimal", 4, 7), row(ODD, "sat", 10, 9, 5)),
    ("slow", row("a", "unsat", 10.5), row(ODD, "crashed")),
    ("open", row("a", "sat", 10, 3, 9, maximize=True), row(ODD, "killed", 13, 4, maximize=True)),
)


def test_only_a_run_that_finished_in_time_is_solved():
    assert SAMPLE.times("a") == [1, 4, None, None] and SAMPLE.times(ODD) == [4, None, None, None]
    ours, theirs = SAMPLE.summary()
    assert (ours["solved"], ours["par2"], ours["best"], ours["failed"]) == (2, 45 / 4, 1, 0)
    assert (theirs["solved"], theirs["par2"], theirs["best"], theirs["failed"]) == (1, 16, 1, 2)
    assert ours["geometric_mean"] == pytest.approx(400**0.25)
    lines = [" ".join(line.split()) for line in str(SAMPLE).splitlines()]
    assert {"slow unsat late crashed", "open reached 4 reached 3 killed"} <= set(lines)
    assert SAMPLE.agree and not SAMPLE.complete


@pytest.mark.parametrize(
    ("one", "other", "complaints"),
    [
        (row("a", "unsat"), row("b", "sat"), ["a says that there is no solution, but b found one"]),
        (row("a", "unsat"), row("b", "killed", 1, 3), ["a says that there is no solution"]),
        (row("a", "optimal", 1, 5), row("b", "optimal", 1, 4), ["5 is optimal, but b reached 4"]),
        (row("a", "unknown", 1, None, 5), row("b", "sat", 1, 4), ["5 is a bound, but b reached 4"]),
        (row("a", "sat", 1, 1, 5, maximize=True), row("b", "sat", 1, 6, maximize=True), ["5 is a"]),
        (
            row("a", "sat", count=3),
            row("b", "sat", count=4),
            ["a counts 3, b 4", "b counts 4, a 3"],
        ),
        (row("a", "wrong"), row("b", "unsat"), ["a gave a wrong answer"]),
        (row("a", "optimal", 1, 5), row("b", "sat", 1, 5, 2), []),
        (row("a", "optimal", 1, 0.3), row("b", "optimal", 1, 0.1 + 0.2), []),
        (row("a", "sat", count=3), Row("b", "sat", count=2), []),
        (row("a", "unknown"), row("b", "unsat"), []),
    ],
)
def test_disagreements_come_first_and_are_not_solved(one, other, complaints):
    made = study(("x", one, other))
    assert len(made.disagreements) == len(complaints)
    for found, complaint in zip(made.disagreements, complaints, strict=True):
        assert complaint in found and made.times("a") == [None]
        assert str(made).startswith("DISAGREE at x: a") and made.markdown().startswith("DISAGREE")


@pytest.mark.parametrize(
    ("one", "expected", "right"),
    [
        (row("a", "unsat"), "sat", False),
        (row("a", "unsat"), 0, False),  # an optimum
        (row("a", "unsat", count=0), 0, True),
        (row("a", "sat"), "unsat", False),
        (row("a", "sat", count=3), 4, False),
        (Row("a", "sat", count=3), 4, True),
        (Row("a", "sat", count=5), 4, False),
        (row("a", "sat", 1, 3), 4, False),
        (row("a", "sat", 1, 6, 4), 4, True),
        (row("a", "optimal", 1, 5), 4, False),
        (row("a", "optimal", 1, 3, maximize=True), 4, False),
        (row("a", "unknown"), "unsat", True),
    ],
)
def test_expected_answers(one, expected, right):
    assert (disputes([one], expected) == [None]) == right


def test_an_expected_answer_clears_the_solver_that_gives_it():
    faults = disputes([row("a", "sat", count=3), row("b", "sat", count=4)], 4)
    assert [bool(fault) for fault in faults] == [True, False]


@pytest.mark.parametrize(
    ("third", "expected", "in_doubt"),
    [("unknown", None, "ab"), ("sat", None, "a"), ("unknown", "sat", "a"), ("unsat", "unsat", "b")],
)
def test_an_unchecked_solution_settles_nothing(third, expected, in_doubt):
    faults = disputes([row("a", "unsat"), row("b", "sat"), row("c", third)], expected, {"b"})
    assert "".join(fault.label for fault in faults if fault) == in_doubt


def test_the_totals_name_their_clock():
    assert "10 s; times in seconds of search" in SAMPLE.timed("search").markdown()


def test_a_run_that_was_cut_short_is_not_counted_as_unsolvable():
    rows = [row("a", status) for status in ("unknown", "unknown", "sat", "unsat")]
    assert measured(1, rows, "solvable") == Point(1, 0.25, 0.25, 0.75, False)
    assert measured(1, rows[:2], "solvable").value is None


def test_each_plot_has_a_file_of_its_own(tmp_path, monkeypatch):
    saved = []
    monkeypatch.setattr(plots, "save", lambda figure, *paths: saved.append(paths[0].name))
    names = "a", "A", "a 2", "long " * 30 + "1", "long " * 30 + "2"
    study(*((name, row("x", "optimal", 1, 7)) for name in names)).report(tmp_path)
    assert len(set(saved)) == 1 + len(names)


def test_a_flood_of_solutions_makes_a_short_history_that_ends_on_the_last():
    history = History(-1000.0)
    for objective in range(10_000):
        history.add(objective, None, True)
    assert len(history.moments) < 100 and history.moments[-1].objective == 9999


def test_a_report_has_every_table_and_plot_and_names_stay_text(tmp_path):
    csp.Study(SAMPLE.runs[:3], 10.0).report(tmp_path / "new")
    files = {path.name: path for path in (tmp_path / "new").iterdir()}
    drawn = ["cactus", "scatter-a-b_c-x-i", "objective-a-b_c-x-i"]
    assert files.keys() == {
        *("runs.csv", "summary.csv", "objective.csv"),
        *(name + end for name in ("summary", "instances") for end in (".md", ".tex")),
        *(name + end for name in drawn for end in (".pdf", ".png")),
    }
    runs = list(csv.DictReader(files["runs.csv"].read_text().splitlines()))
    assert [runs[3][name] for name in ("instance", "objective", "bound")] == [f"'{ODD}", "9", "5"]
    assert r"| =a\|b_c \$\\x\$ \<i\>\&% | 1 |" in files["summary.md"].read_text()
    assert r"=a\textbar{}b\_c \$\textbackslash{}x\$" in files["instances.tex"].read_text()
    assert "<i>" not in SAMPLE._repr_html_()
    SAMPLE.save(tmp_path / "cactus.svg")
    assert ElementTree.parse(tmp_path / "cactus.svg").getroot().tag.endswith("svg")


def test_what_the_plots_show():
    def points(figure):
        return [line.get_xydata().tolist() for line in figure.axes[0].lines]

    assert points(SAMPLE.cactus())[:2] == [[[1, 1], [2, 4]], [[1, 4]]]
    assert points(SAMPLE.scatter("a", ODD))[:2] == [[[1, 4]], [[4, 10], [10, 10], [10, 10]]]
    assert points(SAMPLE.objective("open")) == [
        [[5, 3], [10, 3]],
        [[6.5, 4], [13, 4]],
        [[5, 9], [10, 9]],
    ]
    for mistake in lambda: SAMPLE.objective("easy"), lambda: SAMPLE.scatter("a", "b"):
        with pytest.raises(csp.ModelError, match="they are"):
            mistake()


def test_several_tables_in_latex_are_told_apart():
    printed = [line for line in SAMPLE.latex().splitlines() if not line.startswith("%")]
    assert sum("Time to solve" in line or "with a limit of 10 s" in line for line in printed) == 2


def test_no_formula_starts_after_a_semicolon_either():
    assert csv_text([["=1", "a;=1", "a;b", -1]]) == "'=1,a; =1,a;b,-1\n"
