"""`csp.trace`: record an algorithm at work, to step through or to save."""

import html
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cspkit.backends.registry import backend_named
from cspkit.backends.textbook.events import Event
from cspkit.budget import Budget, Stats
from cspkit.drawing import saving
from cspkit.errors import LimitReached, ModelError, Unsupported
from cspkit.files import FilePath, write_file
from cspkit.model.display import counted
from cspkit.model.evaluate import scope
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.solving.assumptions import Assumed, Given, conditions_of, query_of
from cspkit.solving.options import Options
from cspkit.teach.playback.board_detection import Board
from cspkit.teach.playback.graph_board import graph_board, graphs_in
from cspkit.teach.playback.transcripts import as_text
from cspkit.teach.player.page import as_page
from cspkit.teach.recorders.recording import Recording
from cspkit.teach.recorders.registry import recorder_for
from cspkit.teach.stored.writing import as_json_lines

if TYPE_CHECKING:
    from cspkit.puzzles.pencil import Puzzle

MAX_EVENTS = 100_000
MAX_FRAMES = 200

SEARCH_SETTINGS = {"algorithm", "inference", "select", "order"}  # the textbook's
ENDINGS = (".html", ".txt", ".jsonl", ".gif", *saving.ENDINGS)


def trace(
    model: "Model | Puzzle",
    *,
    all_solutions: bool | None = None,
    assume: Assumed = None,
    forbid: Given = None,
    max_events: int = MAX_EVENTS,
    title: str = "",
    backend: str = "auto",
    **keywords: Any,
) -> "Trace":
    """Record the search, up to its first solution or, with `all_solutions`, to its end.

    The keywords are those of the `textbook` backend, and `algorithm="propagate"` records inference
    alone. An `ExactCover` is traced with Algorithm X, to the end unless told otherwise, and
    `backend="local"` records that backend's moves. The objective, if any, is ignored.
    A pencil puzzle is traced on its own board.
    """
    if not isinstance(max_events, int) or max_events < 1:
        raise ModelError(f"max_events must be a whole number above 0, not {max_events!r}")
    puzzle, model = _puzzle_and_model(model)
    if not (assume is None or isinstance(assume, Mapping)):
        model = model.copy()
        model.add(each.condition for each in conditions_of(freeze(model), assume))
        assume = None
    given: Any = {name: value for name, value in keywords.items() if value is not None}
    recorder = recorder_for(backend, model, [*given, *["assume"] * bool(assume or forbid)])
    backend = given["backend"] = recorder.backend
    if given.keys() & SEARCH_SETTINGS and not backend_named(backend).textbook_settings:
        raise ModelError(f"the {backend} backend takes no algorithm, inference, select or order")
    options = Options.of(given)
    budget = Budget(options.time_limit, options.progress)
    budget.stats.backend = backend
    recording = recorder(model, str(title), budget.stats, max_events)
    recording.is_brief = bool(puzzle or graphs_in(recording.problem))
    query = query_of(recording.problem, assume, forbid, None, options.seed)
    events = recording.run(options.settings, query, budget)
    try:
        recording.take(events, recorder.to_the_end if all_solutions is None else all_solutions)
    except LimitReached as limit:
        recording.cut = limit.reason
    except Unsupported as refusal:
        raise Unsupported(f"the {backend} backend {refusal}") from None
    budget.stats.seconds = time.perf_counter() - budget.started
    recording.board = _drawn_board(recording, puzzle, model)
    return Trace(recording)


def load_trace(path: FilePath, model: "Model | Puzzle | None" = None) -> "Trace | SideBySide":
    """A trace that was saved as JSON lines, or a move log of the `local` backend.

    The `model` that was traced supplies whatever the file does not say of it.
    """
    from cspkit.teach.stored.reading import read_recordings

    puzzle, rules = (None, None) if model is None else _puzzle_and_model(model)
    recordings = read_recordings(path, rules)
    for recording in recordings if rules else ():
        recording.board = _drawn_board(recording, puzzle, rules)
    return SideBySide(*recordings) if recordings[1:] else Trace(*recordings)


def _drawn_board(recording: Recording, puzzle: "Puzzle | None", model: Any) -> Board | None:
    if puzzle is None:
        return graph_board(recording.problem)
    from cspkit.teach.playback.puzzle_board import puzzle_board

    return puzzle_board(puzzle, model, recording.events)


def _puzzle_and_model(given: "Model | Puzzle") -> tuple["Puzzle | None", Any]:
    if isinstance(given, Model | Problem):
        return None, given
    from cspkit.puzzles.pencil import Puzzle

    if not isinstance(given, Puzzle):
        raise ModelError(f"expected a model or a pencil puzzle, not {given!r}")
    rules = given.model()  # its guesses should be marks on the board, and not about helpers
    rules.branch_on([scope(shown) for unknowns in rules.answer for shown in unknowns.values()])
    return given, rules


class Playable:
    """What one trace and several side by side have in common."""

    def __init__(self, *recordings: Recording) -> None:
        self._recordings = recordings

    def beside(self, *others: "Playable") -> "SideBySide":
        """All in one player, taking their steps together."""
        recordings = list(self._recordings)
        for other in others:
            if not isinstance(other, Playable):
                raise ModelError(f"expected another trace, not {other!r}")
            recordings += other._recordings
        return SideBySide(*recordings)

    def html(self) -> str:
        """The player: one page, which needs no other file and no network."""
        return as_page(self._recordings)

    def text(self) -> str:
        """A sentence for each event, indented by its depth in the search."""
        return "\n".join(map(as_text, self._recordings))

    def json_lines(self) -> str:
        """A heading, an object for each event, and the outcome."""
        return "".join(map(as_json_lines, self._recordings))

    def save(self, path: FilePath) -> None:
        """Write the player, text, JSON lines, an animation or stills, as the name's ending says."""
        content: str | bytes
        match format_of(path):
            case ".html":
                content = self.html()
            case ".txt":
                content = self.text()
            case ".jsonl":
                content = self.json_lines()
            case ".gif":
                content = self.gif()
            case ending:
                from cspkit.teach.slides.frames import as_stills

                content = as_stills(self._recordings, ending, MAX_FRAMES)
        write_file(path, content)

    def gif(self, *, seconds: float = 1.0, max_frames: int = MAX_FRAMES) -> bytes:
        """An animation with a frame, shown for `seconds`, for each event that changes something."""
        from cspkit.teach.slides.frames import as_gif

        if not (0.02 <= seconds <= 60 and 2 <= max_frames <= 2000):
            raise ModelError("seconds must be from 0.02 to 60, and max_frames from 2 to 2,000")
        return as_gif(self._recordings, seconds, max_frames)

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's styles and keys stay apart from the notebook's.
        return (
            f'<iframe title="Search player" sandbox="allow-scripts" '
            f'style="width: 100%; height: {640 if len(self._recordings) == 1 else 820}px; '
            f'border: 0" srcdoc="{html.escape(self.html())}"></iframe>'
        )


class Trace(Playable):
    """A recorded run. In a notebook it shows as a player."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self.events: Sequence[Event] = recording.events
        self.stats: Stats = recording.stats
        self.status = recording.status
        self.complete = recording.cut is None  # was it recorded with no limit in the way?
        self.ending = recording.ending  # how it ended, in a sentence

    def __repr__(self) -> str:
        return f"<Trace of {counted(len(self.events), 'event')}. {self.ending}>"


class SideBySide(Playable):
    """Traces that share a player. Make one with `Trace.beside`."""

    @property
    def traces(self) -> list[Trace]:
        return list(map(Trace, self._recordings))

    def __repr__(self) -> str:
        return f"<SideBySide: {' | '.join(each.settings for each in self._recordings)}>"


def format_of(path: FilePath) -> str:
    ending = Path(path).suffix.lower()
    ending = {".htm": ".html", ".ndjson": ".jsonl"}.get(ending, ending)
    if ending not in ENDINGS:
        raise ModelError(f"cannot tell what to write to {path}; end it in {', '.join(ENDINGS)}")
    return ending
