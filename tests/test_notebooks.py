"""Each lesson runs from top to bottom. Its exercises fail as set, and pass with its answers."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

FOLDER = Path(__file__).parent.parent / "notebooks"
LESSONS = sorted(FOLDER.glob("*.ipynb"))


def with_answers(cells):
    """An exercise's last line marks it, and the next cell hides its answer."""
    for before, cell in zip([None, *cells], cells, strict=False):
        yield cell
        if before and "exercise" in before.metadata.get("tags", ()):
            marking = before.source.splitlines()[-1]
            answer = re.search(r"```python\n(.*?)```", cell.source, re.DOTALL)[1]
            check = f"verdict = {marking}\nassert verdict.passed is {{}}, verdict\n"
            yield new_code_cell(check.format(False) + answer + check.format(True))


def test_the_course_is_whole():
    listed = re.findall(r"\((\S+\.ipynb)\)", (FOLDER / "README.md").read_text("utf-8"))
    assert listed and set(listed) == {path.name for path in LESSONS}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson(path):
    lesson = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in lesson.cells), "clear the outputs"
    cells = lesson.cells
    lesson.cells = list(with_answers(cells))
    assert len(lesson.cells) >= len(cells) + 2
    NotebookClient(lesson, timeout=300, resources={"metadata": {"path": str(FOLDER)}}).execute()
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert any(
        {"image/png", "image/svg+xml", "text/html"} & set(o.get("data", ())) for o in outputs
    )
