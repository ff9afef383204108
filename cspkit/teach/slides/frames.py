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
from cspkit.teach.slides.pictures import BAD, CHOSEN, GOOD, SOFT, picture_of
from cspkit.teach.slides.state_at_step import Moment

WIDTH, HEIGHT = 720, 640  # of one run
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
        note = script["ending"] if at == len(script["steps"]) else _scores(moment)
        if frame == count < len(stops):
            note = f"The animation stops here, after {count:,} of {len(stops):,} steps"
        yield (pane := _pane(moment, note))
    yield from [pane] * (count - len(stops))


def _scores(moment: Moment) -> str:
    """What min-conflicts chose from."""
    if "scores" not in moment.event:
        return ""
    labels = moment.labels(moment.event["variable"])
    scores = ", ".join(f"{labels[value]} has {n}" for value, n in moment.event["scores"])
    return textwrap.shorten(f"Conflicts: {scores}", 76, placeholder=" …")


def _pane(moment: Moment, note: str) -> Scene:
    script, event, pane = moment.script, moment.event, Scene(WIDTH, HEIGHT)
    heading = ": ".join(filter(None, [script["title"], script["settings"]]))
    pane.text(20, 20, 16, heading[:95], SOFT, align=0)
    pane.box(20, 40, 6, 56, GOOD if moment.solved else BAD if "outcome" in event else CHOSEN)
    sentence = (event.get("sentence") or script["opening"]).translate(ARROWS)
    size = 21 if len(sentence) <= 100 else 16
    lines = textwrap.wrap(sentence, 1180 // size, max_lines=2 if size == 21 else 3)
    for row, line in enumerate(lines):
        pane.text(38, 68 + 1.3 * size * (row - (len(lines) - 1) / 2), size, line, align=0)
    counts = {"node": script["nodes"][moment.at], "check": script["checks"][moment.at]}
    work = [counted(count, noun) for noun, count in counts.items() if count]
    pane.text(20, HEIGHT - 42, 17, ", ".join(work), SOFT, align=0)
    pane.text(20, HEIGHT - 18, 17, note.translate(ARROWS)[:95], align=0)
    picture = picture_of(moment)
    pane.place(picture, 20, 108, WIDTH - 40, HEIGHT - 170, most=1.6 * picture.unit)
    return pane


def _joined(panes: Sequence[Scene]) -> Scene:
    frame = Scene(WIDTH * len(panes), HEIGHT)
    for place, pane in enumerate(panes):
        frame.place(pane, WIDTH * place, 0, WIDTH, HEIGHT)
    return frame
