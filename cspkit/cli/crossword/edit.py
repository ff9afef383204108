"""`cspkit crossword edit`."""

import gc
import threading
from contextlib import suppress
from typing import Any

import click

from cspkit.cli.crossword.word_sources import chosen_words, word_options
from cspkit.cli.options import font
from cspkit.cli.output import Exit, say
from cspkit.puzzles.crossword.words.bank import WordBank, is_bank


@click.command()
@click.argument("file", required=False)
@word_options
@font
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="[default: any that is free]"
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def edit(file: str | None, font: str | None, port: int, no_browser: bool, **choice: Any) -> int:
    """Construct a crossword in the browser.

    FILE is an .ipuz, .puz or .json puzzle, or a new one if it does not exist. Every change is
    saved to it at once. With no FILE nothing is written, and you download what you make.
    """
    # These are slow to import, and no other command needs them.
    import webbrowser

    from cspkit.puzzles.crossword.editor.assistant import Assistant
    from cspkit.puzzles.crossword.editor.autosave import Autosave
    from cspkit.puzzles.crossword.editor.server import listen
    from cspkit.puzzles.crossword.editor.session import Session

    session = Session(Autosave(file))
    banks = [WordBank(path) for path in choice["lists"] if is_bank(path)]
    assistant = Assistant(chosen_words(**choice), banks, choice["fold_accents"])
    server, address = listen(session, assistant, port, font)
    gc.freeze()  # the words stay to the end, and each scan of them would hold up a key press
    print(address, flush=True)
    say(f"editing {file}; each change is saved" if file else "editing with no file")
    say("press Ctrl-C to stop")
    if not no_browser:  # in a thread, as opening a text browser returns only when it is closed
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.serve_forever()
    session.close()
    return Exit.INTERRUPTED
