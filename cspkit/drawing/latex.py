"""Text as LaTeX source, for a document whose font encoding is T1."""

import re
import unicodedata

from cspkit.drawing.text import one_line

_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "'": "textquotesingle",
    '"': "textquotedbl",
    "`": "textasciigrave",
}
_SYMBOLS = (
    "≠neq ≤leq ≥geq ≈approx →rightarrow ←leftarrow ↔leftrightarrow ∈in ∉notin ∅emptyset ∞infty "
    "∧wedge ∨vee ∪cup ∩cap ∑sum ♠spadesuit ♥heartsuit ♦diamondsuit ♣clubsuit "
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho σsigma τtau υupsilon φphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_WRITTEN = str.maketrans(
    {special: f"\\{special}" for special in "#$%&_{}"}
    | {bracket: f"{{{bracket}}}" for bracket in "[]*"}  # or a `\\` before them would take them
    | {character: f"\\{name}{{}}" for character, name in _COMMANDS.items()}
    | {each[0]: f"\\ensuremath{{\\{each[1:]}}}" for each in _SYMBOLS.split()}
    | {chr(ord("₀") + digit): f"\\textsubscript{{{digit}}}" for digit in range(10)}
    | {"−": "\\ensuremath{-}"}
)


def escape(text: str) -> str:
    """Source that prints the text, on one line.

    Accented letters are left for LaTeX to set. So are other scripts, which need LuaLaTeX or XeLaTeX
    and a font that has them.
    """
    written = unicodedata.normalize("NFC", one_line(text)).translate(_WRITTEN)
    return re.sub(r"([-,])(?=\1)", r"\1{}", written)  # a pair would be set as one sign
