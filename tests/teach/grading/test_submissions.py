"""Finding the students, and loading a function from whatever they handed in."""

import json
import zipfile

import pytest

from cspkit.errors import InputError
from cspkit.teach.grading.loading import load
from cspkit.teach.grading.submissions import Program, submissions_in

CODE = "def f():\n    return 7\n"


def notebook(*cells):
    own = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "def f(): pass"}, *own]})


def found(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return submissions_in(folder)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            ["Zoe\u0308 Ng.PY", "Émile/week 1/hw.py", "Émile/.hw.py", "__MACOSX/._a.py", "bo.py"],
            [("bo", "", ["bo.py"]), ("Émile", "", ["week 1/hw.py"]), ("Zoë Ng", "", ["Zoë Ng.PY"])],
        ),
        (
            [
                "Li Wu_12_assignsubmission_file_/hw.py",
                "Li Wu_12_assignsubmission_onlinetext/text.html",
                "Li Wu_34_assignsubmission_file_my_hw.py",
            ],
            [("Li Wu", "12", ["hw.py"]), ("Li Wu", "34", ["my_hw.py"])],
        ),
        (
            ["wuli_12_9001_a.py", "wuli_12_9002_b-1.py", "ngzoe_LATE_34_9003_essay.pdf"],
            [("ngzoe", "34", []), ("wuli", "12", ["a.py", "b.py"])],
        ),
        (
            [f"HW_1_{name}_attempt_2026-01-05-09-30-00_hw.py" for name in ("li_wu", "zoe_wu")],
            [("li_wu", "", ["hw.py"]), ("zoe_wu", "", ["hw.py"])],
        ),
        (
            ["12-900 - Li Wu - Jan 5, 2026 930 AM/a.py", "34-900 - Bo - Jan 5, 2026 931 AM - b.py"],
            [("Bo", "34", ["b.py"]), ("Li Wu", "12", ["a.py"])],
        ),
        (
            ["cs_101_2026_ann.py", "cs_101_2026_bob.py"],
            [(f"cs_101_2026_{x}", "", [f"cs_101_2026_{x}.py"]) for x in ("ann", "bob")],
        ),
    ],
    ids=["plain", "Moodle", "Canvas", "Blackboard", "Brightspace", "not Canvas"],
)
def test_students_are_told_apart(names, students, tmp_path):
    listed, strays = found(tmp_path, dict.fromkeys([*names, "index.html", ".DS_Store"], CODE))
    assert [(x.student, x.id, [each.name for each in x.programs]) for x in listed] == students
    assert strays == ["index.html"]


def test_files_as_they_are_saved(tmp_path):
    with zipfile.ZipFile(tmp_path / "zipped.zip", "w") as archive:
        for name in "hw/a.py", "__MACOSX/hw/._a.py", "../up.py", "hw/.ipynb_checkpoints/a.ipynb":
            archive.writestr(name, CODE)
    files = {
        "bom.py": "\ufeff" + CODE.replace("\n", "\r\n"),
        "latin.py": f"# Zoë\n{CODE}".encode("latin-1"),
        "lab.ipynb": notebook("%matplotlib inline\n!pip list", f"%%time\n{CODE}", "def g(:"),
        "venv/a.py": CODE,
        "venv/env/pyvenv.cfg": "",
        "venv/env/lib/b.py": CODE,
    }
    listed, _ = found(tmp_path, files)
    assert len(listed) == 5
    for submission in listed:
        (program,) = submission.programs
        assert load(program, "f")[0]() == 7


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.py", CODE.encode("utf-16"), "a.py is not UTF-8 text"),
        ("a.ipynb", CODE, "a.ipynb is not a Jupyter notebook"),
        ("a.ipynb", '{"cells": [1]}', "a.ipynb is not a Jupyter notebook"),
        ("a.zip", CODE, "a.zip cannot be read: File is not a zip file"),
        ("a.py", "#" * 1_000_001, "a.py has more than the limit of 1,000,000 characters of code"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_is_named(name, content, words, tmp_path):
    (submission,), _ = found(tmp_path, {name: content})
    assert (submission.programs, submission.unread) == ([], [words])


def test_a_folder_with_nobody_in_it_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no submissions"):
        found(tmp_path, {"class.tar": ""})
    with pytest.raises(InputError, match="unzip it"):
        submissions_in(tmp_path / "class.tar")


@pytest.mark.parametrize(
    "text",
    [
        f"import missing\nname = input()\n{CODE}while True: print(f())\nraise SystemExit",
        f"def g():\n\ndef h(:\n    pass\nreturn\n{CODE}def k():\n    x = [1,\n",
        f'"""Notes\nthat def f(): return 1\n"""\nprint "old"\n@staticmethod\n{CODE}',
        "T = []\nfor i in range(7):\n    T.append(i)\ndef f(): return len(T)",
        "def setup():\n    global n\n    n = 7\ndef f(): return n\nsetup()",
        "T = {}\ndef fill(): T[0] = 7\ndef main(): fill()\nmain()\ndef f(): return T[0]",
        "class A: t = []\nA.t.append(7)\ndef f(): return A.t[0]",
        "def f(): return f.calls\nf.calls = 7",
        "from math import *\ndef f(x: List = None): return isqrt(49)",
        "def f(): return 1\ndef g(): return 7\nf = g\nif __name__ == '__main__': f = None",
        "try:\n    from missing import n\nexcept ImportError:\n    n = 7\nf = lambda: n\nx)",
        "from dataclasses import *\n@dataclass\nclass A:\n    n: int = 7\ndef f(): return A().n",
        "T = []\ndef keep(g): T.append(g)\n@keep\ndef g(): return 7\ndef f(): return T[0]()",
    ],
    ids=range(13),
)
def test_a_function_gets_all_that_it_needs_and_suffers_for_nothing_else(text):
    function, troubles = load(Program("a.py", {"a.py": text}), "f")
    assert (function(), troubles) == (7, [])


@pytest.mark.parametrize(
    ("text", "trouble"),
    [
        ("x = 1\n\ndef f()\n    return 7", "a.py, line 3: SyntaxError: expected ':'"),
        ("def f():\n    break", "a.py, line 2: SyntaxError: 'break' outside loop"),
        ("import gone\ndef f(): gone.go()", "a.py, line 1: ModuleNotFoundError: No module named"),
        ("n = 0\nwhile True: n += 1\ndef f(): n", "a.py, line 2: this does not stop"),
    ],
)
def test_what_goes_wrong_on_the_way_is_placed(text, trouble, monkeypatch):
    monkeypatch.setattr("cspkit.teach.grading.loading.MOST_LINES", 100)
    (said,) = load(Program("a.py", {"a.py": text}), "f")[1]
    assert said.startswith(trouble)
