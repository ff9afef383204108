"""The engine: searches over integers, with no knowledge of models.

These modules are ordinary Python. Where a `.pxd` file of C types stands beside one, Cython compiles
the pair at install time. Set CSPKIT_INTERPRETED=1 to run the `.py` files as they are, to step
through them in a debugger or to have a bad index raise.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, FileFinder, SourceFileLoader

_HERE = os.path.dirname(__file__)

COMPILED = not os.environ.get("CSPKIT_INTERPRETED") and any(
    os.path.exists(os.path.join(_HERE, "clock" + suffix)) for suffix in EXTENSION_SUFFIXES
)


def choose_source_or_compiled(package_folder: str) -> None:
    """Have a package's modules run as the engine's do. Call it before any of them is imported."""
    if not COMPILED:
        for folder, _, _ in os.walk(package_folder):
            sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))


choose_source_or_compiled(_HERE)
