"""A sheet as a LaTeX document, with its pictures in TikZ."""

from collections.abc import Iterable, Iterator

from cspkit.drawing.latex import escape
from cspkit.drawing.shapes import Box, Group, Path, Text
from cspkit.teach.exams.sheets import GAP, WIDTH, Block, Bullets, Heading, Section, Table, scale_of

PREAMBLE = r"""\RequirePackage{fix-cm}
\documentclass[10pt,%spaper]{article}
\usepackage[textwidth=%dbp,vmargin=64bp]{geometry}
\usepackage{array,iftex,longtable,tikz}
\ifpdftex\usepackage[T1]{fontenc}\fi
\renewcommand{\labelitemi}{$\bullet$}
\renewcommand{\arraystretch}{1.15}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\tabcolsep}{4bp}
\setlength{\LTpre}{8pt}
\setlength{\LTpost}{0pt}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{#1}}
\pagestyle{empty}
\begin{document}
\raggedright"""


def as_latex(sections: Iterable[Section], paper: str) -> str:
    parts = [PREAMBLE % (paper, WIDTH)]
    for section in sections:
        parts += [escape(section.banner), *map("\n".join, map(_lines, section.blocks))]
        parts.append(r"\clearpage")
    return "\n\n".join([*parts, "\\end{document}\n"])


def _lines(block: Block) -> Iterator[str]:
    match block:
        case str():
            yield escape(block)
        case Heading(text):
            yield rf"{{\Large\bfseries {escape(text)}\par}}"
        case Bullets(items):
            yield r"\begin{itemize}\setlength{\parskip}{0pt}\setlength{\itemsep}{2pt}"
            yield from (rf"\item {escape(item)}" for item in items)
            yield r"\end{itemize}"
        case Table(columns, rows):
            widths = "".join(f"L{{{width - GAP:.0f}bp}}" for width in block.widths)
            yield rf"\begin{{longtable}}[l]{{@{{}}{widths}@{{}}}}"
            headings = (rf"\textbf{{{escape(name)}}}" for name in columns)
            yield " & ".join(headings) + r" \\ \hline \endhead"
            yield from (" & ".join(map(escape, row)) + r" \\" for row in rows)
            yield r"\end{longtable}"
        case Group():
            yield r"\begin{center}\begin{tikzpicture}[x=1bp, y=-1bp, inner sep=0]"
            yield from map(_drawn, block.flattened(0, 0, scale_of(block)))
            yield r"\end{tikzpicture}\end{center}"


def _drawn(shape: Path | Box | Text) -> str:
    """In black outline, with its text centred, as that is all that a tree needs."""
    if isinstance(shape, Text):
        font = rf"\fontsize{{{shape.size:.1f}bp}}{{0}}\selectfont" + r"\bfseries" * shape.bold
        place = f"({shape.x:.1f}, {shape.y:.1f})"
        return rf"\node[anchor=base, font={font}] at {place} {{{escape(shape.text)}}};"
    style = f"line width={shape.width:.1f}bp"
    if isinstance(shape, Box):
        outline = f"({shape.x:.1f}, {shape.y:.1f}) rectangle +({shape.wide:.1f}, {shape.high:.1f})"
        return rf"\draw[{style}, rounded corners={shape.radius:.1f}bp] {outline};"
    runs = (" -- ".join(f"({x:.1f}, {y:.1f})" for x, y in run) for run in shape.runs)
    return rf"\draw[{style}] {' '.join(runs)};"
