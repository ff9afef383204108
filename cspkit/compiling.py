"""Whether the modules that have C types run compiled.

They are ordinary Python. Where a `.pxd` file of C types stands beside one, Cython compiles the pair
at install time. Set CSPKIT_INTERPRETED=1 to run the `.py` files as they are, to step through them
in a debugger or to have a bad index raise. This module is imported before any of them.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, FileFinder, SourceFileLoader

_HERE = os.path.dirname(__file__)

COMPILED = not os.environ.get("CSPKIT_INTERPRETED") and any(
    os.path.exists(os.path.join(_HERE, "engine", "clock" + suffix)) for suffix in EXTENSION_SUFFIXES
)

if not COMPILED:
    for folder, _, _ in os.walk(_HERE):
        sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))
