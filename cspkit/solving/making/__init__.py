"""Making puzzles from any model: a random solution, then as few clues as leave it unique."""
