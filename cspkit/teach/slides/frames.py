"""A trace for slides, as an animation or as stills: the picture, the sentence and the counters."""

import textwrap
from collections.abc import Iterator, Sequence

from cspkit.drawing import pixels
from cspkit.drawing.saving import rendered
from cspkit.drawing.scene import Scene
from cspkit.model.display import counted
from cspkit.teach.playback.node_summaries import CHANGES, Record
from cspkit.teach.playback.step_records import script_of
from cspkit.teach.recorders.recording import Recording
from cspkit.teach.slides.implications import implication_graph
from cspkit.teach.slides.pictures import BAD, CHOSEN, FOCUS_WASH, GOOD, SOFT, picture_of
from cspkit.teach.slides.state_at_step import Moment

WIDTH, HEIGHT = 720, 640  # of one run
WIDE = 1140  # of a learning search, which has its clauses beside it or else a graph
ARROWS = str.maketrans({"→": "->", "⇒": "=>"})  # not every font has them

Stop = tuple[int, Record | None]  # a step, and the summary to show there in place of its event


def as_gif(recordings: Sequence[Recording], seconds: float, max_frames: int) -> bytes:
    count, frames = _frames(recordings, max_frames)
    return pixels.as_gif(frames, [seconds] * (count - 1) + [3 * seconds])


def as_stills(recordings: Sequence[Recording], ending: str, max_frames: int) -> bytes:
    """A PDF has the animation's frames, a page each. One picture shows how each run ended."""
    if ending == ".pdf":
        return rendered(ending, *_frames(recordings, max_frames)[1])
    ends = [next(_panes(x, [(len(x["steps"]), None)], 1)) for x in map(script_of, recordings)]
    return rendered(ending, _joined(ends))


def _frames(recordings: Sequence[Recording], most: int) -> tuple[int, Iterator[Scene]]:
    """A frame for each change or, if runs race or only that fits, for each node; and how many."""
    scripts = [script_of(recording) for recording in recordings]
    opening = any(script["results"][0] for script in scripts)
    stops = [_at_nodes(script, opening) for script in scripts]
    if (
        len(scripts) == 1
        and not len(changes := _at_changes(scripts[0])) > most >= len(stops[0]) > 3
    ):
        stops = [changes]
    count = min(most, max(map(len, stops)))
    panes = [_panes(script, own, count) for script, own in zip(scripts, stops, strict=True)]
    return count, map(_joined, zip(*panes, strict=True))


def _at_changes(script: Record) -> list[Stop]:
    steps, records = script["steps"], script["records"]
    shown = (at for at, id in enumerate(steps, 1) if records[id]["detail"] >= CHANGES)
    return [(at, None) for at in sorted({0, *shown, len(steps)})]


def _at_nodes(script: Record, opening: bool) -> list[Stop]:
    """Each node's result. Runs keep pace, as all or none of them stop for the `opening` round."""
    summaries = (script["records"][id] for id in script["summaries"])
    results = list(zip(script["results"], summaries, strict=True))
    stops: list[Stop] = [(0, None), *results[0 if opening else 1 :]]
    return stops if stops[-1][0] == len(script["steps"]) else [*stops, (len(script["steps"]), None)]


def _panes(script: Record, stops: list[Stop], count: int) -> Iterator[Scene]:
    moment = Moment(script)
    for frame, (at, summary) in enumerate(stops[:count], 1):
        moment.advance(at, summary)
        note = script["ending"] if at == len(script["steps"]) else _note(moment)
        if frame == count < len(stops):
            note = f"The animation stops here, after {count:,} of {len(stops):,} steps"
        yield (pane := _pane(moment, note))
    yield from [pane] * (count - len(stops))


def _note(moment: Moment) -> str:
    """What min-conflicts chose from, or what the step has to add."""
    if "scores" not in moment.event:
        return str(moment.event.get("note", ""))
    labels = moment.labels(moment.event["variable"])
    scores = ", ".join(f"{labels[value]} has {n}" for value, n in moment.event["scores"])
    return textwrap.shorten(f"Conflicts: {scores}", 76, placeholder=" …")


def _pane(moment: Moment, note: str) -> Scene:
    script, event = moment.script, moment.event
    pane = Scene(width := WIDE if "clauses" in script else WIDTH, HEIGHT)
    heading = ": ".join(filter(None, [script["title"], script["settings"]]))
    pane.text(20, 20, 16, heading[:95], SOFT, align=0)
    pane.box(20, 40, 6, 56, GOOD if moment.solved else BAD if "outcome" in event else CHOSEN)
    sentence = (event.get("sentence") or script["opening"]).translate(ARROWS)
    size = 21 if len(sentence) <= 100 else 16
    lines = textwrap.wrap(sentence, int(1.64 * width / size), max_lines=2 if size == 21 else 3)
    for row, line in enumerate(lines):
        pane.text(38, 68 + 1.3 * size * (row - (len(lines) - 1) / 2), size, line, align=0)
    counts = {"node": script["nodes"][moment.at], "check": script["checks"][moment.at]}
    work = [counted(count, noun) for noun, count in counts.items() if count]
    pane.text(20, HEIGHT - 42, 17, ", ".join(work), SOFT, align=0)
    pane.text(20, HEIGHT - 18, 17, note.translate(ARROWS)[: int(width / 7.55)], align=0)
    if "graph" in event:
        graph = implication_graph(script["implications"][event["graph"]], event)
        pane.place(graph, 20, 108, width - 40, HEIGHT - 170, most=1.6)
        return pane
    picture = picture_of(moment)
    pane.place(picture, 20, 108, WIDTH - 40, HEIGHT - 170, most=1.6 * picture.unit)
    if "clauses" in script:
        _clauses(pane, moment)
    return pane


def _clauses(pane: Scene, moment: Moment) -> None:
    """The one in use, then the others from the newest back, for as many as there is room."""
    used, y = moment.event.get("clause"), 125
    count = max(moment.clauses, used or 0)
    pane.text(WIDTH, y, 17, f"Learnt clauses: {count or 'none yet'}", SOFT, align=0)
    for number in dict.fromkeys(filter(None, [used, *range(count, 0, -1)[:20]])):
        clause = f"{number}. {moment.script['clauses'][number - 1]}"
        lines = textwrap.wrap(clause, 40, max_lines=6, subsequent_indent="    ")
        if y + 27 * len(lines) > HEIGHT - 80:
            return
        if number == used:
            pane.box(WIDTH - 6, y + 14, WIDE - WIDTH - 8, 27 * len(lines), FOCUS_WASH, radius=5)
        for line in lines:
            pane.text(WIDTH, y := y + 27, 20, line, align=0)


def _joined(panes: Sequence[Scene]) -> Scene:
    frame = Scene(0, HEIGHT)
    for pane in panes:
        frame.place(pane, frame.width, 0, pane.width, HEIGHT)
        frame.width += pane.width
    return frame
