"""Puzzle files, one module a format. `saving` and `opening` choose among them."""
