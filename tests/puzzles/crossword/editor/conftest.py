"""Editors for a browser to open."""

import threading

import pytest

from cspkit.puzzles import crossword
from cspkit.puzzles.crossword.editor.assistant import Assistant
from cspkit.puzzles.crossword.editor.autosave import Autosave
from cspkit.puzzles.crossword.editor.server import listen
from cspkit.puzzles.crossword.editor.session import Session
from tests.puzzles.crossword.editor.tabs import WORDS


@pytest.fixture(scope="session")
def english():
    return crossword.default_words()


@pytest.fixture
def context(window):
    """The window, in which no script may fail. Each test has its own tabs and its own server."""
    errors = []
    window.on("weberror", record := lambda error: errors.append(error.error))
    yield window
    for page in window.pages[1:]:
        page.close()
    window.set_offline(False)
    window.remove_listener("weberror", record)
    assert not errors


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.ipuz"


@pytest.fixture
def edit(context, path):
    """Serve `path` from a thread, and open it. In the rows to start from, a full stop is empty."""
    servers = []

    def stop():
        for server in servers:
            server.shutdown()
            server.server_close()
        servers.clear()

    def open_editor(*rows, words=WORDS, clues=(), port=0):
        if rows:
            grid = [[text.strip(".") for text in row] for row in rows]
            crossword.Puzzle(grid).with_clues(dict(clues)).save(path)
        server, address = listen(Session(Autosave(str(path))), Assistant(words), port)
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        page = context.new_page()
        page.goto(address)
        page.wait_for_selector("#cell-0-0")
        return page

    open_editor.stop = stop
    yield open_editor
    stop()
