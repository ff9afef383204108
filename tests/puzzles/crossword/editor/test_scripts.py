"""The page's scripts, as text."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

from cspkit.puzzles.crossword import editor


def test_no_scripts_import_each_other_in_a_circle():
    imports = {
        script.name: re.findall(r"""["']\./(\w+\.js)["']""", script.read_text("utf-8"))
        for script in Path(editor.__file__).with_name("static").glob("*.js")
    }
    *_, last = TopologicalSorter(imports).static_order()  # which raises an error at a circle
    assert last == "main.js"
