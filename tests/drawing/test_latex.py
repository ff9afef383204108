"""Users' text stays text in LaTeX."""

import pytest

from cspkit.drawing.latex import escape


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("50% of a_b & {c}", r"50\% of a\_b \& \{c\}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[0] < α₁", r"{[}0{]} \textless{} \ensuremath{\alpha}\textsubscript{1}"),
        ("a---b\n\nZoe\u0308\x07", "a-{}-{}-b  Zoë"),
    ],
)
def test_escape(text, source):
    assert escape(text) == source
