"""What the page can ask. No request names a file: puzzles come and go as uploads and downloads."""

import base64
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, request

from cspkit.drawing.saving import PAPERS
from cspkit.errors import InputError
from cspkit.puzzles.crossword.editor import edits, view
from cspkit.puzzles.crossword.editor.arguments import checked
from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.autofill import Autofill
from cspkit.puzzles.crossword.editor.autosave import unpacked
from cspkit.puzzles.crossword.editor.draft import draft_of
from cspkit.puzzles.crossword.editor.notices import side_effects
from cspkit.puzzles.crossword.editor.session import Session
from cspkit.puzzles.crossword.editor.worksheets import Worksheets
from cspkit.puzzles.crossword.files.saving import rendered
from cspkit.puzzles.crossword.grid.crossword import Cell
from cspkit.puzzles.crossword.grid.letters import normalise

Json = dict[str, Any]

MEDIA = {
    "puz": "application/x-crossword",
    "ipuz": "application/json",
    "pdf": "application/pdf",
    "html": "text/html",
    "svg": "image/svg+xml",
}


class Actions:
    """One tab's request to change the session. Each public method is `POST do/NAME`."""

    def __init__(self, editor: "Editor", tab: str) -> None:
        self._editor, self._session, self._tab = editor, editor.session, tab
        self._draft = editor.session.draft

    def type(self, cell: Cell, direction: str, text: str, previous: Cell | None = None) -> Json:
        if self._editor.assistant.fold_accents:
            text = normalise(text, fold_accents=True) or text
        draft, cursor, last = edits.typed(self._draft, cell, direction, text, previous)
        self._session.change(self._tab, draft, notice=side_effects(self._draft, draft))
        return {"cursor": cursor, "previous": last}

    def undo(self, steps: int = 1) -> None:
        self._session.undo(self._tab, steps)

    def redo(self) -> None:
        self._session.redo(self._tab)

    def save(self, force: bool = False) -> None:
        if force or not self._session.autosave.unreadable:
            self._session.autosave.save(self._draft, force)

    def consent(self) -> None:
        """The user accepts that saving drops what the editor cannot keep."""
        self._session.autosave.unreadable = []

    def reload(self) -> None:
        self._session.reload(self._tab)

    def open(self, name: str, content: str) -> Json:
        """Replace the puzzle by an uploaded one. The name only tells its format."""
        losses: list[str] = []
        self._session.change(self._tab, unpacked(_decoded(content), name, losses))
        return {"losses": list(dict.fromkeys(losses))}

    def adopt(self, number: int) -> None:
        """Replace the puzzle by a worksheet's."""
        puzzle = replace(self._editor.worksheets.puzzle(number), unplaced=())
        self._session.change(self._tab, replace(draft_of(puzzle), symmetry="none"))

    def clue_all(self) -> None:
        self._session.change(self._tab, self._editor.assistant.clued(self._draft))

    def fill(self, cells: list[Cell] | None = None, another: bool = False) -> None:
        work = partial(self._editor.autofill.fill, cells=cells, another=another)
        self._session.start(self._tab, "Filling", work)

    def pattern(self) -> None:
        self._session.start(self._tab, "Drawing", self._editor.autofill.pattern)

    def cancel(self) -> None:
        self._session.cancel()


class Editor:
    def __init__(self, session: Session, assistant: Assistant, font: str | None) -> None:
        self.session, self.assistant, self.font = session, assistant, font
        self.autofill, self.worksheets = Autofill(assistant), Worksheets(assistant.fold_accents)

    def blueprint(self) -> Blueprint:
        routes = Blueprint("editor", __name__)
        routes.get("/state")(self.state)
        routes.post("/do/<name>")(self.do)
        routes.post("/hints")(self.hints)
        routes.route("/worksheet", methods=["GET", "POST"])(self.worksheet)
        routes.get("/export.<kind>")(self.export)
        return routes

    def state(self) -> Json:
        with self.session.lock:
            return view.state(self.session, self.assistant, request.args.get("shown", type=int))

    def do(self, name: str) -> Json:
        body, session = _body(), self.session
        tab, revision = body.get("tab"), body.get("revision")
        if not isinstance(tab, str) or not isinstance(revision, int):
            raise InputError("a change must name its `tab`, and the `revision` that the tab shows")
        with session.lock:
            session.admit(tab, revision)
            extra = None
            if name in edits.EDITS:
                self._edit(tab, name, body)
            elif name in vars(Actions) and not name.startswith("_"):
                extra = self._call(getattr(Actions, name), Actions(self, tab), body)
            else:
                abort(404)
            return view.state(session, self.assistant) | (extra or {})

    def hints(self) -> Json:
        with self.session.lock:  # only for a moment: edits go on while the hints are worked out
            draft, revision = self.session.draft, self.session.revision
        return {"revision": revision, **self._call(self.assistant.hints, draft, _body())}

    def worksheet(self) -> Json:
        if request.method == "POST":
            return dict(self._call(Worksheets.lay_out, self.worksheets, _body()))
        return self.worksheets.latest

    def export(self, kind: str) -> Response:
        """The puzzle, or a worksheet's, as a file. A header lists what the format cannot hold."""
        number, paper = request.args.get("worksheet", type=int), request.args.get("paper", "a4")
        if kind not in MEDIA or paper not in PAPERS:
            abort(404)
        puzzle = self.session.draft.puzzle if number is None else self.worksheets.puzzle(number)
        answers = {"yes": True, "no": False}.get(request.args.get("answers", ""))
        losses: list[str] = []
        fill_in = False if number is None else None  # only a bare word list is printed as one
        [content] = rendered([puzzle], kind, losses, answers, paper, self.font, fill_in)
        headers = {"X-Losses": json.dumps([loss[:300] for loss in dict.fromkeys(losses)])}
        # The page has its own policy, which lets its script run and nothing else.
        headers["Content-Security-Policy"] = "frame-ancestors 'self'"
        return Response(content, mimetype=MEDIA[kind], headers=headers)

    def _edit(self, tab: str, name: str, body: Json) -> None:
        before, edit = self.session.draft, edits.EDITS[name]
        given = checked(edit, body, before.puzzle)
        after = edit(before, **given)
        is_text = name in ("clue", "credit", "label") and body.get("keystroke")
        run = (name, given.get("slot"), given.get("name")) if is_text else None
        notice = "" if name == "new" else side_effects(before, after, given.get("cells") or ())
        self.session.change(tab, after, run, notice)

    def _call(self, function: Callable[..., Any], first: Any, body: Json) -> Any:
        return function(first, **checked(function, body, self.session.draft.puzzle))


def _body() -> Json:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("expected a JSON object")
    return body


def _decoded(content: str) -> bytes:
    try:
        return base64.b64decode(content, validate=True)
    except ValueError:
        raise InputError("the upload is not base64") from None
