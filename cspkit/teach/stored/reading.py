"""Reading a file of traces, or a move log, as recordings."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from cspkit.backends.local.log import log_in
from cspkit.backends.textbook.events import Event, Move, Place, Solved
from cspkit.budget import Stats
from cspkit.errors import InputError, ModelError
from cspkit.files import FilePath, read_text, source_name
from cspkit.model.evaluate import evaluate
from cspkit.model.exact_cover import ExactCover
from cspkit.model.model import Model
from cspkit.teach.playback.step_records import script_of
from cspkit.teach.recorders.algorithm_x import CoverRecording
from cspkit.teach.recorders.local_search import Blame
from cspkit.teach.recorders.recording import Recording
from cspkit.teach.slides.pictures import picture_of
from cspkit.teach.slides.state_at_step import Moment
from cspkit.teach.stored import stand_ins
from cspkit.teach.stored.decoding import CoverDecoder, SearchDecoder, whole_number
from cspkit.teach.stored.logs import lines_of_log
from cspkit.teach.stored.writing import FORMAT, VERSIONS, Line

AGAIN = "save the trace again"
SPACE = re.compile(r"\s*")

Numbered = tuple[int | None, Line]  # with the line on which it starts


class Stored(Recording):
    """A recording that says what its file says."""

    def __init__(self, model: Model, heading: Line, end: Line) -> None:
        super().__init__(model, str(heading.get("title", "")), Stats(), 0)
        self.heading, self.end, self.settings = heading, end, str(heading["settings"])
        self.searches = not self.settings.startswith("propagate")
        self.learns = self.settings.startswith("learning")
        self.sentences: dict[Event, str] = {}
        if end["status"] not in ("sat", "unsat", "unknown") or type(end["complete"]) is not bool:
            raise InputError("does not say how the trace ended")
        if not end["complete"]:
            reason = re.fullmatch("Cut short, as (.*), with .* so far", self.ending)
            self.cut = reason[1] if reason else "a limit was reached"
        self.exhausted = self.ending.startswith("Finished")

    def told(self, event: Event) -> str:
        return self.sentences.get(event) or str(event)

    @property
    def constraints(self) -> int:
        return whole_number(self.heading.get("constraints", super().constraints))

    @property
    def status(self) -> Any:
        return self.end["status"]

    @property
    def ending(self) -> str:
        return str(self.end["text"])


class StoredCover(Stored, CoverRecording):
    pass


def read_recordings(path: FilePath, model: Model | None) -> list[Recording]:
    text, source = read_text(path), source_name(path)
    try:
        objects = list(_objects(text))
        if len(objects) == 1 and "event" not in objects[0][1]:
            names = [x.name for x in model.variables] if model else []
            objects = [(None, line) for line in lines_of_log(log_in(objects[0][1]), names)]
        return [_recording(run, model) for run in _runs(objects)]
    except InputError as error:
        raise InputError(error.message, source, error.line) from None


def _objects(text: str) -> Iterator[Numbered]:
    """An object may run over several lines, as in a file that an editor has laid out."""
    decode, end, number = json.JSONDecoder().raw_decode, 0, 1
    while (start := SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number += text.count("\n", end, start)
        try:
            found, end = decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = f"is not JSON ({getattr(error, 'msg', 'too deep or too long')}); {AGAIN}"
            raise InputError(cause, None, getattr(error, "lineno", number)) from None
        if not isinstance(found, dict):
            raise InputError("is not a trace, which has a JSON object on each line", None, number)
        yield number, found
        number += text.count("\n", start, end)


def _runs(objects: Sequence[Numbered]) -> Iterator[list[Numbered]]:
    """Runs side by side follow one another."""
    run: list[Numbered] = []
    for number, line in objects:
        if run and line.get("event") == "start":
            break
        if not run and (line.get("event"), line.get("format")) != ("start", FORMAT):
            raise InputError(
                f'is not the start of a trace, with "format": "{FORMAT}"', None, number
            )
        if not run and (version := line.get("version")) not in VERSIONS:
            known = f"and this cspkit reads up to {VERSIONS[-1]}; upgrade it"
            raise InputError(f"is a trace of version {version!r:.20}, {known}", None, number)
        run.append((number, line))
        if line.get("event") == "end":
            yield run
            run = []
    if run:
        raise InputError(f"stops before the trace's end line; {AGAIN}", None, run[-1][0])
    if not objects:
        raise InputError(f"is empty; {AGAIN}")


@contextmanager
def _blamed_on(number: int | None, what: str = "is not as cspkit writes it") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.message, None, error.line or number) from None
    except KeyError as error:
        raise InputError(f"{what}: it lacks {error!s:.60}; {AGAIN}", None, number) from None
    except (ArithmeticError, AttributeError, LookupError, ModelError, TypeError, ValueError):
        raise InputError(f"{what}; {AGAIN}", None, number) from None


def _recording(run: Sequence[Numbered], model: Model | None) -> Recording:
    (first, heading), *lines, (last, end) = run
    if end.get("events", len(lines)) != len(lines):
        counts = f"{end['events']!r:.20} events, but there are {len(lines)}"
        raise InputError(f"counts {counts}; {AGAIN}", None, last)
    is_cover = heading.get("settings") == CoverRecording.settings
    if not heading.keys() & {"variables", "options"}:
        survey = stand_ins.CoverSurvey() if is_cover else stand_ins.SearchSurvey()
        for number, line in lines:
            with _blamed_on(number):
                survey.take(line)
        heading = heading | survey.heading()
    with _blamed_on(first):
        traced = model or (stand_ins.cover_model if is_cover else stand_ins.search_model)(heading)
        if is_cover and not isinstance(traced, ExactCover):
            raise InputError("is a trace of Algorithm X, and the model is not an exact cover")
        if not is_cover and (refusal := Recording.refusal(traced, ())):
            raise InputError(refusal)
    with _blamed_on(last):
        recording = (StoredCover if is_cover else Stored)(traced, heading, end)
    recording.board = None if model else heading.get("board")
    _take(recording, lines)
    with _blamed_on(last):  # a trace that is cut has worked on since its last event
        for name in end.keys() & {"nodes", "checks"}:
            setattr(recording.stats, name, whole_number(end[name]))
    if model and not is_cover:
        _compare(recording, lines)
    with _blamed_on(None, "has a board or events that do not fit together"):
        moment = Moment(script_of(recording))
        moment.advance(len(moment.script["steps"]))
        picture_of(moment)
    return recording


def _take(recording: Stored, lines: Sequence[Numbered]) -> None:
    decoder = (
        CoverDecoder(recording) if isinstance(recording, StoredCover) else SearchDecoder(recording)
    )
    stats = recording.stats
    for number, line in lines:
        with _blamed_on(number):
            recording.events.append(event := decoder.event(line))
            stats.nodes, stats.checks = whole_number(line["nodes"]), whole_number(line["checks"])
            recording.tallies.append((stats.nodes, stats.checks))
            recording.sentences[event] = str(line.get("text") or "")
            stats.solutions += event.is_solution
            stats.failures += event.kind in ("wipeout", "conflict", "violate", "stuck")
            stats.conflicts += event.kind == "analyse"
            stats.learnt += event.kind == "learn"


def _compare(recording: Stored, lines: Sequence[Numbered]) -> None:
    """The model must have the solutions. It also tells who is in conflict, which a log does not."""
    problem, values = recording.problem, dict[Any, Any]()
    blame = Blame(problem) if recording.settings == "local search" else None
    for place, event in enumerate(recording.events):
        with _blamed_on(lines[place][0], "does not fit the model"):
            if blame and isinstance(event, Place | Move):
                values |= (
                    changes := event.assignment if isinstance(event, Place) else event.changes
                )
                recording.events[place] = replace(event, conflicted=blame.after(changes, values))
            for each in problem.constraints if isinstance(event, Solved) else ():
                if not evaluate(each.condition, event.assignment.__getitem__):  # type: ignore[attr-defined]
                    raise InputError(f"has a solution that breaks {each!r}; is this its model?")
