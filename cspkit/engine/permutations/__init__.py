"""A search for problems made only of all-differents, such as Sudoku and Latin squares.

Their whole state is a few dozen words (`board`), so the `search` copies it and needs no trail.
"""
