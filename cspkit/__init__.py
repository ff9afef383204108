"""cspkit: declare a puzzle once, solve it on several backends, and check the answers.

The names in `__all__` are the public interface, with the modules that the manual names. They are
listed in `__init__.pyi` and imported when first used, so that a program pays only for its own.
"""

from typing import Any as _Any

from lazy_loader import attach_stub as _attach_stub

from cspkit.compiling import COMPILED as COMPILED
from cspkit.version import VERSION as _VERSION

__version__ = _VERSION

_imported, __dir__, __all__ = _attach_stub(__name__, __file__)


def __getattr__(name: str) -> _Any:
    if name not in __all__:
        advice = f"; write csp.{name}imum" if name in ("Max", "Min") else ""
        raise AttributeError(f"module 'cspkit' has no attribute {name!r}{advice}")
    return _imported(name)
