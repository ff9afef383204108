"""The page on which a puzzle is solved in a browser."""
