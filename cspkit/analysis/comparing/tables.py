"""A table of text, written for a terminal, a notebook, Markdown or LaTeX."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from cspkit.drawing import latex
from cspkit.drawing.text import one_line
from cspkit.model import display

LONG = 40  # rows, beyond which a table in LaTeX may break between pages


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Sequence[str]]  # the first is the header
    words: int  # so many columns of words come first; the rest are numbers, set to the right

    def text(self) -> str:
        rows = [list(map(one_line, row)) for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        forms = [side + str(width) for side, width in zip(self._sides("<", ">"), widths)]  # noqa: B905
        lines = ["  ".join(map(format, row, forms)).rstrip() for row in rows]
        return "\n".join([self.caption, *lines] if self.caption else lines)

    def html(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            return "".join(
                f'<{tag} style="text-align:{side};padding:0.2em 0.6em">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, self._sides("left", "right"), strict=True)
            )

        header, *rows = self.rows
        body = "".join(f"<tr>{line(cells, 'td')}</tr>" for cells in rows)
        caption = display.paragraph(self.caption) if self.caption else ""
        head = f"<thead><tr>{line(header, 'th')}</tr></thead>"
        return f'{caption}<table style="margin-left:0">{head}<tbody>{body}</tbody></table>'

    def markdown(self) -> str:
        header, *rows = (list(map(_inert, row)) for row in self.rows)
        lines = [f"| {' | '.join(row)} |" for row in (header, self._sides("---", "---:"), *rows)]
        return "\n".join([_inert(self.caption), "", *lines])

    def latex(self, alone: bool) -> str:
        """Alone, its caption is a comment, for the writer to place. Among others, it is printed."""
        header, *rows = (" & ".join(map(latex.escape, row)) + r" \\" for row in self.rows)
        kind, head = ("longtable", [r"\endhead"]) if len(rows) > LONG else ("tabular", [])
        begin = rf"\begin{{{kind}}}{{{''.join(self._sides('l', 'r'))}}}"
        lines = [r"\toprule", header, r"\midrule", *head, *rows, r"\bottomrule", rf"\end{{{kind}}}"]
        caption = latex.escape(self.caption)
        if alone:
            return "\n".join([f"% {one_line(self.caption)}", begin, *lines])
        if head:  # a line before it could be left on another page
            return "\n".join([begin, rf"\caption*{{{caption}}} \\", *lines])
        above = rf"\medskip {caption}\par\nopagebreak\smallskip"
        return "\n".join([above, begin, *lines, r"\par\medskip"])

    def _sides(self, left: str, right: str) -> list[str]:
        return [left] * self.words + [right] * (len(self.rows[0]) - self.words)


Part = Table | str  # of a page, where a string is a line or paragraph


def as_text(parts: Sequence[Part]) -> str:
    """Blank lines set the tables apart."""
    text = "\n".join(one_line(x) if isinstance(x, str) else f"\n{x.text()}\n" for x in parts)
    return text.replace("\n\n\n", "\n\n").strip("\n")


def as_html(parts: Sequence[Part]) -> str:
    return display.block(*(display.paragraph(x) if isinstance(x, str) else x.html() for x in parts))


def as_markdown(parts: Sequence[Part]) -> str:
    return "\n\n".join(_inert(x) if isinstance(x, str) else x.markdown() for x in parts) + "\n"


def as_latex(parts: Sequence[Part]) -> str:
    needs = r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,longtable}."
    alone = sum(isinstance(x, Table) for x in parts) == 1
    written = (latex.escape(x) if isinstance(x, str) else x.latex(alone) for x in parts)
    return "\n\n".join([needs, *written]) + "\n"


def _inert(text: str) -> str:
    """For Markdown. An underscore within a word is no markup."""
    return re.sub(r"[\\`*\[\]<>|$~&#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
