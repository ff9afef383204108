"""Setting puzzles: build a board round a random answer, mend it, and hide what it can spare."""
