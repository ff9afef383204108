"""A tab without a browser: it makes the page's requests through Flask's test client."""

import time

from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.autosave import Autosave
from cspkit.puzzles.crossword.editor.routes import Editor
from cspkit.puzzles.crossword.editor.server import application
from cspkit.puzzles.crossword.editor.session import Session
from cspkit.puzzles.crossword.words.lists import WordList

WORDS = WordList({"cat": 60, "cab": 40, "cob": 50, "cot": 70, "bus": 50, "tis": 30, "tub": 50})


class Tab:
    def __init__(self, app, name="first"):
        self.app, self.client, self.name = app, app.test_client(), name
        self.refresh()

    @classmethod
    def on(cls, path=None, words=WORDS, banks=()):
        editor = Editor(Session(Autosave(path and str(path))), Assistant(words, banks), None)
        return cls(application(editor, 80, "secret"))

    def refresh(self):
        self.state = self.client.get("/secret/state").json

    def post(self, action, **details):
        body = {"tab": self.name, "revision": self.state["revision"], **details}
        return self.client.post(f"/secret/do/{action}", json=body)

    def do(self, action, **details):
        reply = self.post(action, **details)
        assert reply.status_code == 200, reply.json
        self.state = reply.json
        return self

    def draw(self, *rows):
        self.do("new", height=len(rows), width=len(rows[0])).do("symmetry", name="none")
        for row, texts in enumerate(rows):
            for col, text in enumerate(texts):
                if text == "#":
                    self.do("block", cells=[[row, col]])
                elif text != ".":
                    self.type(text, row, col)
        return self

    def type(self, text, row=0, col=0, direction="across", **details):
        return self.do("type", cell=[row, col], direction=direction, text=text, **details)

    def run(self, action, **details):
        """Start a task, and wait for it."""
        self.do(action, **details)
        while self.state["task"]["running"]:
            time.sleep(0.01)
            self.refresh()
        return self.state["task"]

    def hints(self, slot=None, **details):
        return self.client.post("/secret/hints", json={"slot": slot, **details}).json

    @property
    def puzzle(self):
        return self.state["puzzle"]

    @property
    def rows(self):
        return ["".join(text or "." for text in row) for row in self.puzzle["grid"]]

    @property
    def clues(self):
        return {entry["word"]: entry["clue"] for entry in self.puzzle["entries"] if entry["clue"]}

    @property
    def warnings(self):
        return {each["kind"]: each for each in self.puzzle["warnings"]}
