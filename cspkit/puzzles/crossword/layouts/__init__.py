"""Laying out a word list where there is no grid yet."""

from cspkit.engine import choose_source_or_compiled

choose_source_or_compiled(__path__[0])
