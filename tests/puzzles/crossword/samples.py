"""Small puzzles that between them use every feature."""

from cspkit.puzzles.crossword import Puzzle, layout, word_search

HOSTILE = "</script><img onerror=alert(1)> & {nb} <b>x</b>"
CLUES = {"CAT": "Pet — it purrs", "CAB": HOSTILE, "TOP": "Summit", "BSTARP": "Café €5"}

RICH = Puzzle(
    ["CAT", "A#O", ["B", "STAR", "P"]],
    title="A <title> & more",
    author="Year 6",
    notes="Mind the rebus",
    circles={(0, 1), (2, 1)},
    givens={(1, 2)},
).with_clues(CLUES)
ARROW = Puzzle(
    ["%AT#", "#TOE"],
    clue_cells={
        (0, 1, "across"): (0, 0),
        (0, 1, "down"): (0, 0),
        (0, 2, "down"): (0, 3),
        (1, 1, "across"): (1, 0),
    },
).with_clues(
    {"AT": "Near", "TO": "Towards", "TOE": "A clue far too long for its cell, " * 6 + "so"}
)
FREEFORM = layout({"planet": "Mars, say", "comet": "Icy visitor", "moon": "Satellite"})
RUSSIAN = layout({"кошка": "Мяукает", "собака": "Лает"})
BENGALI = layout({"শিক্ষা": "বিদ্যা", "পরীক্ষা": "যাচাই (test)", "শিক্ষক": "যিনি পড়ান"})
SEARCH = word_search(["planet", "comet", "moon"])

JPZ = """<?xml version="1.0" encoding="UTF-8"?>
<crossword-compiler xmlns="http://crossword.info/xml/crossword-compiler">
<rectangular-puzzle xmlns="http://crossword.info/xml/rectangular-puzzle">
<metadata><title>Pets &amp; co</title><creator>Ann &lt;a.lee@example.com&gt;</creator>
<copyright>&copy; Ann</copyright><description>Two<br/>lines</description></metadata>
<crossword><grid width="4" height="3">
<cell x="1" y="1" solution="C" number="1"/>
<cell x="2" y="1" solution="a" background-shape="circle"/>
<cell x="3" y="1" solution="T" number="2"/><cell x="4" y="1" type="void"/>
<cell x="1" y="2" solution="O" hint="true"/><cell x="2" y="2" type="block"/>
<cell x="3" y="2" solution="O"/>
<cell x="1" y="3" solution="W" number="3"/><cell x="2" y="3" solution="O"/>
<cell x="3" y="3" solution="E" right-bar="true"/><cell x="4" y="3" solution="STAR"/>
</grid>
<word id="1" x="1-3" y="1"><cells x="3" y="1-3"/></word>
<word id="2"><cells x="1" y="3"/><cells x="2" y="3"/><cells x="3" y="3"/></word>
<clues><title><b>Horizontal</b></title>
<clue word="1" number="1/2" format="3,3">Paw part</clue>
<clue word="2" number="3"><span>Great </span><i>grief</i></clue></clues>
<clues><title>Vertical</title><clue word="1" number="2" is-link="1">See 1</clue></clues>
</crossword></rectangular-puzzle></crossword-compiler>
"""
