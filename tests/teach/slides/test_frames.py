"""What the animations and stills show."""

import io
from itertools import combinations

import pytest
from PIL import Image, ImageColor

import cspkit as csp
from cspkit.teach.playback.step_records import script_of
from cspkit.teach.slides.pictures import BAD, GOOD
from cspkit.teach.slides.state_at_step import Moment
from tests.classroom import queens_by_pairs


def script(model, **keywords):
    return script_of(csp.trace(model, **keywords)._recordings[0])


@pytest.mark.parametrize("name", ["australia", "queens", "sudoku", "crossword", "cover"])
def test_an_animation_moves_and_keeps_to_its_cap(name):
    model = csp.ExactCover(["ab", "c", "a", "bc"]) if name == "cover" else csp.load(name)
    gif = Image.open(io.BytesIO(csp.trace(model, max_events=300).gif(max_frames=4)))
    assert 2 < gif.n_frames <= 4


def test_an_animations_state_is_the_searchs():
    model, shown = queens_by_pairs(5), []
    moment = Moment(script(model, inference="fc", all_solutions=True))
    for at in range(1, len(moment.script["steps"]) + 1):
        moment.advance(at)
        if moment.event["kind"] == "select":
            for (i, a), (j, b) in combinations(moment.assigned.items(), 2):
                assert abs(a - b) not in (0, abs(i - j))
            shown.append(moment.remaining(moment.event["variable"]))
    events = csp.trace(model, inference="fc", all_solutions=True).events
    assert shown == [list(e.values) for e in events if e.kind == "select"]


def test_the_slides_of_a_race_show_each_nodes_result():
    plain, checking = (csp.trace(csp.load("queens", n=4), inference=i) for i in ("none", "fc"))
    gif = Image.open(io.BytesIO(plain.beside(checking).gif(max_frames=3)))
    marked = []
    for frame in (1, 2):
        gif.seek(frame)
        marked.append([has(gif.crop((left, 0, left + 720, 640)), BAD, 200) for left in (0, 720)])
    assert marked == [[False, True], [True, True]]  # pruned squares at once; then an attack


def test_the_still_of_an_exact_cover_marks_the_cover(five_items, tmp_path):
    five_items.save(tmp_path / "cover.png")
    assert has(Image.open(tmp_path / "cover.png"), GOOD, 10_000)
    five_items.save(tmp_path / "cover.svg")
    assert GOOD in (tmp_path / "cover.svg").read_text("utf-8").partition("<svg")[2]


def has(picture, colour, pixels):
    """Is there this much of the colour, below the sentence?"""
    board = picture.convert("RGB").crop((0, picture.height // 6, picture.width, picture.height))
    counts = {rgb: count for count, rgb in board.getcolors(1 << 24)}
    return counts.get(ImageColor.getrgb(colour), 0) >= pixels


def test_a_slide_of_learning_has_the_graph_the_cut_and_then_the_clauses(tmp_path):
    def words(**keywords):
        trace = csp.trace(csp.load("party"), algorithm="learning", select="first", **keywords)
        trace.save(tmp_path / "slide.svg")
        return trace, (tmp_path / "slide.svg").read_text(encoding="utf-8")

    whole, last = words()
    assert ">1. Bob = no or Eve = no<" in last and "first-UIP cut" not in last
    _, slide = words(max_events=1 + [each.kind for each in whole.events].index("learn"))
    assert all(f">{each}<" in slide for each in ("first-UIP cut", "Dan brings Eve", "UIP", "@2"))
