"""The one puzzle that a server edits: its history, who changed it last, and the running task.

Each change has a revision number. A tab names the revision that it shows, and is refused if
another tab has changed the puzzle since: nobody overwrites what they have not seen.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cspkit.errors import CspError, InputError
from cspkit.puzzles.crossword.editor.autosave import Autosave
from cspkit.puzzles.crossword.editor.draft import Draft
from cspkit.puzzles.crossword.editor.notices import side_effects
from cspkit.puzzles.crossword.editor.tasks import Cancelled, Outcome, Task

HISTORY = 2000  # steps of undo
HISTORY_CELLS = 2_000_000  # fewer steps in a huge grid, to bound the memory


class Stale(CspError):
    """A tab tried to change a puzzle that another tab has changed since."""


@dataclass
class Notice:
    """What a change did besides what was asked."""

    message: str
    revision: int
    steps: int = 1  # of undo, to take that change back


class Session:
    """Hold `lock` around every use."""

    def __init__(self, autosave: Autosave) -> None:
        self.autosave, self.draft = autosave, autosave.load()
        self.past: deque[Draft] = deque(maxlen=HISTORY)
        self.future: list[Draft] = []
        self.revision = 0
        self.writer = ""  # the tab that made the last change
        self.task: Task | None = None
        self.notice: Notice | None = None  # for the writer
        self.lock = threading.RLock()
        self._writer_since = 0  # the last revision that is not the writer's
        self._run: Hashable = None

    def admit(self, tab: str, revision: int) -> None:
        """Refuse a tab that is behind. Its own tasks' changes do not put it behind."""
        oldest = self._writer_since if tab == self.writer else self.revision
        if not oldest <= revision <= self.revision:
            raise Stale("another tab changed the puzzle first, so this change was not made")

    def change(self, tab: str, draft: Draft, run: Hashable = None, notice: str = "") -> None:
        """Changes in a row that name the same `run`, such as the keys of a clue, are one step."""
        self._check_consent()
        if draft == self.draft:
            return
        if run is None or run != self._run or tab != self.writer:
            self.past.append(self.draft)
            if self.notice:
                self.notice.steps += 1
        while len(self.past) > HISTORY_CELLS // (draft.puzzle.height * draft.puzzle.width):
            self.past.popleft()
        self.future.clear()
        self._become(tab, draft, run)
        if notice:
            self.notice = Notice(notice, self.revision)

    def undo(self, tab: str, steps: int = 1) -> None:
        self._check_consent()
        self.notice = None
        for _ in range(min(steps, len(self.past))):
            self.future.append(self.draft)
            self._become(tab, self.past.pop())

    def redo(self, tab: str) -> None:
        self._check_consent()
        if self.future:
            self.past.append(self.draft)
            self._become(tab, self.future.pop())

    def reload(self, tab: str) -> None:
        """Take what is in the file, without writing to it. Undo brings back the editor's own."""
        loaded = self.autosave.load()
        self.past.append(self.draft)
        self.future.clear()
        self.notice = None
        self._become(tab, loaded, save=False)

    def start(self, tab: str, name: str, work: Callable[[Draft, Task], Outcome]) -> None:
        """Run slow work in a thread. Its result is the tab's change, even if the tab has closed."""
        self._check_consent()
        self.cancel()
        task = self.task = Task(name, self.task.number + 1 if self.task else 1)
        threading.Thread(target=self._work, args=(tab, task, work, self.draft), daemon=True).start()

    def cancel(self, why: str = "Cancelled. The grid is as it was.") -> None:
        if self.task is not None and self.task.running:
            self.task.outcome, self.task.revision = Outcome(why), self.revision

    def close(self) -> None:
        """Wait for any save that is under way, and let no other begin."""
        self.lock.acquire()

    def _work(
        self, tab: str, task: Task, work: Callable[[Draft, Task], Outcome], draft: Draft
    ) -> None:
        outcome = Outcome("That failed; the terminal says why.", failed=True)
        try:
            outcome = work(draft, task)
        except Cancelled:
            pass
        except CspError as error:
            outcome = Outcome(str(error), failed=True)
        finally:
            with self.lock:
                if task.running:
                    task.outcome = outcome
                    if outcome.pencil:  # on the draft of now, which may have gained clues
                        filled = self.draft.written(outcome.pencil, pencil=True)
                        self.change(tab, filled, notice=side_effects(self.draft, filled))
                    task.revision = self.revision

    def _become(self, tab: str, draft: Draft, run: Hashable = None, save: bool = True) -> None:
        outdated = draft.question != self.draft.question
        if tab != self.writer:
            self.writer, self._writer_since, self.notice = tab, self.revision, None
        self.draft, self._run = draft, run
        self.revision += 1
        if outdated:
            self.cancel("Stopped, as the grid was changed.")
        if save:
            self.autosave.save(draft)

    def _check_consent(self) -> None:
        if self.autosave.unreadable:
            raise InputError("saving would drop parts of this file; choose Edit anyway to go on")
