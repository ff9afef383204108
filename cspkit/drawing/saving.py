"""The endings that a picture can have. A writer is loaded only when it is used."""

from typing import TYPE_CHECKING

from cspkit.errors import InputError
from cspkit.files import TEXT_ENDINGS, FilePath, ending_among, write_file

if TYPE_CHECKING:
    from cspkit.drawing.shapes import Group

ENDINGS = (".svg", ".pdf", ".png")
PAGE_ENDINGS = (".html", ".htm")  # of a puzzle to solve on screen
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}  # in points


def paper_size(name: str) -> tuple[float, float]:
    if name.lower() not in PAPERS:
        raise InputError(f"the paper must be {' or '.join(PAPERS)}, not {name!r}")
    return PAPERS[name.lower()]


def rendered(ending: str, *pages: "Group") -> bytes:
    """Only a PDF has more than one page."""
    if ending == ".pdf":
        from cspkit.drawing.pdf import as_pdf

        return as_pdf(pages)
    if ending == ".png":
        from cspkit.drawing.pixels import as_png

        return as_png(*pages)
    from cspkit.drawing.svg import as_svg

    return as_svg(*pages).encode()


class Drawn:
    """Whatever has a `picture` can be saved."""

    def picture(self) -> "Group":
        raise NotImplementedError

    def svg(self) -> str:
        return rendered(".svg", self.picture()).decode()

    def save(self, path: FilePath) -> None:
        """As .svg, .pdf or .png; or as .txt, the text that it prints as."""
        ending = ending_among(path, (*ENDINGS, *TEXT_ENDINGS))
        write_file(path, rendered(ending, self.picture()) if ending in ENDINGS else f"{self}\n")
