"""The crossword editor: a local server that holds the puzzle, and a page that shows it.

The page keeps only the cursor. Each key becomes an edit (`edits`), which makes a new `Draft`;
the `Session` adds it to the history and `Autosave` saves it; `view` tells the page the result.
"""
