"""The session as the JSON that the page draws."""

from typing import Any

from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.clues import answer_in
from cspkit.puzzles.crossword.editor.review import review
from cspkit.puzzles.crossword.editor.session import Session
from cspkit.puzzles.crossword.editor.tasks import Task
from cspkit.puzzles.crossword.files.json_record import CREDITS, MARKS
from cspkit.puzzles.crossword.printing.grid_drawing import right_to_left


def state(session: Session, assistant: Assistant, shown: int | None = None) -> dict[str, Any]:
    """The puzzle is left out for a page that already shows this revision."""
    autosave = session.autosave
    return {
        "revision": session.revision,
        "writer": session.writer,
        "can_undo": bool(session.past),
        "can_redo": bool(session.future),
        "file": {
            "name": autosave.name,
            "exists": autosave.exists,
            "problem": autosave.problem,
            "changed_outside": autosave.changed_outside,
            "unreadable": autosave.unreadable,
            "unwritable": autosave.unwritable,
        },
        "notice": session.notice and vars(session.notice).copy(),
        "task": session.task and _task(session.task),
        "puzzle": None if shown == session.revision else _puzzle(session, assistant),
    }


def _task(task: Task) -> dict[str, Any]:
    shown: dict[str, Any] = {"number": task.number, "running": task.running}
    if (outcome := task.outcome) is None:
        details = filter(None, [f"{task.seconds:.0f} s", task.progress])
        return shown | {"message": f"{task.name}… {', '.join(details)}"}
    verdict = {"failed": outcome.failed, "culprits": outcome.culprits, "revision": task.revision}
    return shown | verdict | {"message": outcome.message}


def _puzzle(session: Session, assistant: Assistant) -> dict[str, Any]:
    draft, puzzle = session.draft, session.draft.puzzle
    doubts = {e.slot: "".join(answer_in(draft.written_for[e.slot])) for e in draft.doubted}
    return {
        "grid": puzzle.grid,
        "right_to_left": right_to_left(puzzle),
        "entries": [
            {
                "slot": entry.slot,
                "number": entry.number,
                "direction": entry.direction,
                "cells": entry.cells,
                "word": entry.word,
                "finished": entry.finished,
                "clue": entry.clue,
                "written_for": doubts.get(entry.slot),
                "score": assistant.score(entry.word),
            }
            for entry in puzzle.entries
        ],
        **{name: getattr(puzzle, name) for name in CREDITS},
        **{name: list(getattr(puzzle, name)) for name in MARKS},
        "labels": puzzle.labels,
        "pencilled": list(draft.pencilled),
        "symmetry": draft.symmetry,
        "banned": sorted(draft.banned),
        "min_score": draft.min_score,
        "warnings": [vars(finding) for finding in review(draft)],
        "listed": {"words": len(assistant.words), "clues": len(assistant.words.clues)},
    }
