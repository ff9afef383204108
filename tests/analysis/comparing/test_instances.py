"""Finding and naming the instances of a study."""

from pathlib import Path

import pytest

import cspkit as csp
from cspkit.analysis.comparing.instances import listed
from cspkit.cli.compare_options import instances

FILES = {
    "a10.xml.gz": "",
    "a9.fzn": "",
    "deep/a9.col": "",
    "mine.py": "from cspkit import random_binary as build",
    "helper.py": "def building(): ...",
    "notes.txt": "",
    ".hidden/b.xml": "",
    "shop/shop.mzn": 'include "part.mzn"; % include "other.mzn";',
    "shop/part.mzn": "",
    "shop/shop.mzc.mzn": "",
    "shop/data/x.dzn": "",
    "shop/data/y.json": "",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path("set", name).parent.mkdir(parents=True, exist_ok=True)
        Path("set", name).write_text(text)


def labels(given):
    return [each.label for each in listed(given, {}, 100)]


def test_a_folder_gives_its_models_each_with_each_of_its_data():
    assert labels("set") == ["set/a9.fzn", "a10", "set/deep/a9.col", "mine", "shop x", "shop y"]
    files = listed("set", {}, 100)[-1].files()
    assert [file.name for file in files] == ["shop.mzn", "y.json", "part.mzn"]


def test_labels():
    given = ["queens", ("queens", {"n": 5}), "queens", csp.random_binary, csp.Model()]
    assert labels(given) == ["queens", "queens n=5", "queens (2)", "random_binary", "model"]
    assert labels({"q": ("queens", {"n": 5}), "s": "set/shop"}) == ["q", "s shop x", "s shop y"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("golomb:n=6..7 queens", ["golomb n=6", "golomb n=7", "queens"]),
        ("set/mine.py:values=3,4,seed=1", ["mine values=3 seed=1", "mine values=4 seed=1"]),
        ("set/shop/shop.mzn set/shop/data set/deep", ["shop x", "shop y", "a9"]),
        ("set/shop/shop.mzn set/shop/data/x.dzn set/shop/data/y.json", ["shop x y"]),
    ],
)
def test_on_the_command_line(words, expected):
    assert labels(instances(words.split(), None)) == expected


@pytest.mark.parametrize(
    ("given", "keywords", "cause"),
    [
        (["queens", "lost.xml"], {}, "lost.xml: cannot be read"),
        (["queen"], {}, "not a file or a gallery model"),
        (["set/notes.txt"], {}, "what kind of model"),
        ([("set/shop/shop.mzn", {"data": "lost.dzn"})], {}, "lost.dzn"),
        ("set/shop/data", {}, "holds no model file"),
        ([], {}, "from 1 to"),
        ([8], {}, "an instance is a file"),
        (["queens"], {"question": "all"}, "ask for the count"),
        (["queens"], {"time_limit": 0}, "above 0"),
        (["queens"], {"memory_limit": "2G"}, "megabytes"),
        (["queens"], {"expected": {"queen": 1}}, "the instances are queens"),
        (["queens"], {"expected": {"queens": "92"}}, "or a number"),
        (["queens"], {"journal": "set/notes.txt/runs"}, "cannot be written"),
        (["queens"], {"journal": "set/mine.py"}, "not a comparison's journal"),
        (["queens"], {"learning": "yes", "backends": ["cpsat"]}, "needs backend='native'"),
        (["queens"], {"backends": [{"backend": "minizinc:x", "select": "mrv"}]}, "takes no"),
        (csp.Model(), {"backends": ["minizinc:gecode"]}, "give a list"),
    ],
)
def test_mistakes_are_met_before_any_run(given, keywords, cause):
    with pytest.raises(csp.CspError, match=cause):
        csp.compare(given, **{"backends": ["native"], **keywords})
    assert Path("set/mine.py").read_text() == FILES["mine.py"]
