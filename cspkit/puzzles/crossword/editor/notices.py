"""What a change did to the user's work besides what was asked, so that nothing goes unseen."""

from collections import Counter
from collections.abc import Collection

from cspkit.puzzles.crossword.editor.clues import answer_in
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.editor.review import NAMED, named
from cspkit.puzzles.crossword.grid.crossword import Cell
from cspkit.puzzles.crossword.grid.messages import listed, place


def side_effects(before: Draft, after: Draft, chosen: Collection[Cell] = ()) -> str:
    """Sentences, or "". The user has `chosen` some cells to change, and knows about those."""
    if before.puzzle.grid == after.puzzle.grid:
        return ""
    told = []
    closed = {cell for cell in cells_of(before.puzzle.grid) if not after.puzzle.is_open(*cell)}
    if lost := sorted(filter(before.is_typed_letter, closed.difference(chosen))):
        places = [f"{before.at((r, c))} at {place(r, c)}" for r, c in lost]
        told.append(f"That also removed {listed(places, NAMED, '; ')}.")
    known = {entry.slot for entry in before.doubted}
    if doubted := [entry for entry in after.doubted if entry.slot not in known]:
        told.append(f"Review the clue{'s' * (len(doubted) > 1)} of {named(doubted)}.")
    gone = Counter(before.puzzle.clues.values()) - Counter(after.puzzle.clues.values())
    answers = [
        "".join(answer_in(before.written_for.get(entry.slot, entry.letters))) or named([entry])
        for entry in before.puzzle.entries
        if entry.clue in gone and entry.clue != after.puzzle.clues.get(entry.slot)
    ]
    if answers:
        told.append(f"A clue is set aside until its word returns: {listed(answers, NAMED)}.")
    if before.puzzle.clue_cells and not after.puzzle.clue_cells:
        told.append("The arrows were removed, as the blocks have changed.")
    return " ".join(told)
