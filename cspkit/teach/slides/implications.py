"""The implication graph for a slide, as `player/learning.js` draws it."""

import cmath

from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import INK, PAPER, Path
from cspkit.teach.playback.implication_layout import CAUSE, FACT
from cspkit.teach.playback.node_summaries import Record
from cspkit.teach.slides import pictures as look


def implication_graph(graph: Record, event: Record) -> Scene:
    scene, facts, nogood = Scene(*graph["size"]), graph["facts"], event["nogood"]
    past = {
        at for at, fact in enumerate(facts) if fact and fact["beyond"] and at >= event["passed"]
    }
    for start, end, points in graph["edges"]:
        is_cut = start in nogood and end in past
        colour = look.FOCUS if is_cut else look.BAD if end in past else look.SOFT
        tail, tip = (complex(*point) for point in points[-2:])
        back = 15 * (tail - tip) / abs(tail - tip)
        head = [tip, *(tip + back * cmath.rect(1, turn) for turn in (0.45, -0.45))]
        shaft = (*map(tuple, points[:-1]), ((tip + back / 2).real, (tip + back / 2).imag))
        dashed = [start, end] == graph.get("abridged")
        scene.add(Path((shaft,), colour, 4.5 if is_cut else 2.5, dashed=dashed))
        scene.polygon([(corner.real, corner.imag) for corner in head], colour)
    for place, fact in enumerate(facts):
        if place in nogood:
            _fact(scene, fact, look.FOCUS_WASH, look.FOCUS, 3.5)
        elif place in past:
            _fact(scene, fact, look.BAD_WASH, look.BAD, 4 if place == len(facts) - 1 else 1.5)
        elif fact:
            _fact(scene, fact, look.CHOSEN_WASH if fact["decision"] else PAPER, look.SOFT, 1.5)
    if event["kind"] == "learn":
        cut, uip = graph["cut"], facts[nogood[-1]]
        scene.add(Path((((cut, 30), (cut, scene.height - 4)),), look.CHOSEN, 5, dashed=True))
        scene.text(cut, 13, 20, "first-UIP cut", look.CHOSEN)
        _tag(scene, uip["x"] + 22, uip["y"], "UIP", look.CHOSEN, PAPER)
    return scene


def _fact(scene: Scene, fact: Record, fill: str, outline: str, weight: float) -> None:
    x, y, width = fact["x"], fact["y"], fact["width"]
    scene.box(x, y, width, fact["height"], fill, outline, weight, 0 if fact["decision"] else 14)
    top = y + 7
    for lines, size in (fact["fact"], FACT), (fact["cause"], CAUSE):
        for line in lines:
            scene.text(x + width / 2, top + 0.575 * size, size, line)
            top += 1.15 * size
    _tag(scene, x + width - 6, y, f"@{fact['level']}", look.WASH, INK)


def _tag(scene: Scene, x: float, y: float, words: str, fill: str, ink: str) -> None:
    width = 12 + 10 * len(words)
    scene.box(x - width / 2, y - 13, width, 21, fill, look.SOFT, 1.5, 10)
    scene.text(x, y - 3, 16, words, ink)
