"""`cspkit grade`, on a class that has every kind of accident."""

import csv
import inspect
import runpy
import time
from contextlib import suppress

import psutil
import pytest

from cspkit.teach.exercises.catalogue import EXERCISES
from tests.submissions import AC3, REVISE, defined, edited

# Its check is one call, so that these tests pay for little but the processes.
OWN = """
from cspkit import teach

def check(double):
    return teach.Verdict(double(4) == 8, "double(4) should be 8.")

EXERCISES = [teach.Exercise("twice", "double(n)", "Return twice n.", check)]
"""


@pytest.fixture
def graded(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(OWN)

    def grade(files, *options):
        for name, text in files.items():
            (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        done = cli("grade", "class", "--own", "own.py", "--workers", 2, *options)
        assert done.returncode == 0, done.stderr
        with open("grades.csv", encoding="utf-8-sig", newline="") as stream:
            rows = {row["student"]: row for row in csv.DictReader(stream)}
        for row in rows.values():
            row["feedback"] = (tmp_path / "feedback" / row["feedback"]).read_text("utf-8")
        return rows, done

    return grade


def test_marks_and_feedback(graded):
    files = {
        "Zoë Ng/a.py": "def revise(domains, arc):\n    raise NotImplementedError",
        "Zoë Ng/b.py": "from tools import *\nimport tools\ntools.setup()\n"
        "def revise(*both): return tools.ready and mine(*both)",
        "Zoë Ng/tools.py": edited(REVISE + AC3, "def revise", "def mine", "def ac3", "def AC3")
        + "def setup():\n    global ready\n    ready = True",
        "=1+1.py": edited(REVISE + AC3, "before = ", "before  ", "queue.extend", "list"),
        "li/essay;=1.pdf": "",
        "LI.py": "",
        "marks.xlsx": "",
    }
    rows, done = graded(files, "-e", "revise=2.5", "-e", "ac3")
    columns = "student", "revise", "ac3", "total", "notes"
    assert [[row[each] for each in columns] for row in rows.values()] == [
        ["'=1+1", "0", "0", "0", "revise: =1+1.py, line 3: SyntaxError: invalid syntax"],
        ["LI", "0", "0", "0", ""],
        ["li", "0", "0", "0", "no .py or .ipynb file, only essay; =1.pdf"],
        ["Zoë Ng", "2.5", "0", "2.5", "ac3: no ac3, but there is AC3"],
    ]
    assert rows["Zoë Ng"]["feedback"].startswith(
        "Zoë Ng: 2.5 of 3.5\n\nrevise: 2.5 of 2.5\n    In b.py:\n    Passed: revise() is right"
    )
    assert "=1+1.py, line 3: SyntaxError" in rows["'=1+1"]["feedback"]
    assert "Failed: ac3() goes wrong on\n        A in {" in rows["'=1+1"]["feedback"]
    assert "4 students, with a mean of 0.6 of 3.5\n  revise  1 passed" in done.stdout
    assert "not taken for submissions: marks.xlsx" in done.stderr


def test_a_class_in_a_folder_within_the_folder_is_pointed_out(graded):
    _, done = graded({"week 1/Ann.py": "", "week 1/Bo.py": ""}, "-e", "twice")
    assert "All of week 1 was taken for one student's work" in done.stdout


def test_a_loop_and_a_missing_package_are_noted_and_a_students_own_package_is_found(graded):
    files = {
        "Al.py": "def select(domains):\n    while True: pass",
        "Bo.py": "import absent\ndef select(domains): return absent.best(domains)",
        "Cy/work/src/hw.py": "from src.tools import go\nfrom .tools import A\nfrom test import B\n"
        "from far import C\ndef double(n): return go(n) * A * B * C",
        "Cy/work/src/tools.py": "def go(n): return 2 * n\nA = 1",
        "Cy/work/src/test.py": "B = 1",  # which is also the name of one of Python's modules
        "Cy/lib/far.py": "C = 1",
    }
    rows, _ = graded(files, "-e", "mrv", "-e", "twice")
    assert [(row["total"], row["notes"]) for row in rows.values()] == [
        ("0", "mrv: does not stop"),
        ("0", "mrv: Bo.py, line 1: ModuleNotFoundError: No module named 'absent'"),
        ("1", ""),
    ]


def test_an_accident_costs_only_its_own_answer(graded, tmp_path):
    bodies = {
        "sleeps": "import time; time.sleep(600)",
        "exits": "import os; os._exit(0)",
        "blank": "raise NotImplementedError",
        "asks": "return input('n? ')",
        "hogs": "import time; hoard = b'x' * 300_000_000; time.sleep(600)",
        "floods": "print('x' * 10**7); open('litter', 'w'); return 2 * n",
        "spawns": "import subprocess, sys; "
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']); "
        f"print(child.pid, file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True); return 2 * n",
    }
    files = {f"{name}.py": f"def double(n):\n    {body}\n" for name, body in bodies.items()}
    slow = {"sleeps.py": files.pop("sleeps.py")}
    rows, done = graded(files, "-e", "twice", "--memory-limit", 200)
    assert {name: (row["total"], row["notes"]) for name, row in rows.items()} == {
        "asks": ("0", "twice: raised EOFError: nobody is there to answer input()"),
        "blank": ("0", ""),  # an untouched starter file is no accident
        "exits": ("0", "twice: ended with exit status 0"),
        "floods": ("1", ""),
        "hogs": ("0", "twice: used more than 200 MB of memory"),
        "spawns": ("1", ""),
    }
    assert len(done.stdout) < 200 and not list(tmp_path.rglob("litter"))
    with suppress(psutil.NoSuchProcess):
        child, deadline = psutil.Process(int((tmp_path / "pid").read_text())), time.time() + 20
        while child.status() != "zombie":  # it takes a moment to die
            assert time.time() < deadline
            time.sleep(0.02)
    for name in files:
        (tmp_path / "class" / name).unlink()
    rows, _ = graded(slow, "-e", "twice", "--time-limit", 0.2)
    assert "Failed: it was stopped after 0.2 s." in rows["sleeps"]["feedback"]


def test_the_starter_file_has_each_function_once_and_checks_itself(cli, tmp_path, capsys):
    path = tmp_path / "homework.py"
    assert cli("grade", "--starter", path, *(f"-e{name}" for name in EXERCISES)).returncode == 0
    text = path.read_text()
    for name, exercise in EXERCISES.items():
        function = defined(exercise.function, text)
        assert f"{function.__name__}{inspect.signature(function)}" == exercise.form
        assert text.count(f"def {exercise.form}:") == text.count(f"# {name}: ") == 1
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out.count("It raises NotImplementedError") == len(EXERCISES)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-e", "ac4"], "no exercise 'ac4'; choose from revise, ac3"),
        (["-e", "ac3=2,5"], "write the marks as in ac3=2.5"),
        (["-e", "ac3=-1"], "a number from 0 up"),
        (["-e", "ac3=nan"], "a number from 0 up"),
        (["-e", "ac3", "-e", "AC3"], "given twice"),
        (["-e", "ac3", "-o", "marks.xlsx"], "end the name in one of .csv"),
        (["-e", "ac3", "-o", "no/marks.csv"], "a folder that exists"),
        (["-e", "ac3", "--starter", "a.py"], "either a FOLDER"),
        (["-e", "ac3"], "has no submissions"),
    ],
)
def test_bad_usage_writes_nothing(arguments, words, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = cli("grade", ".", *arguments)
    assert done.returncode == 2 and words in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_help_says_that_it_is_no_sandbox(cli):
    assert "no sandbox against malice" in " ".join(cli("grade", "--help").stdout.split())
