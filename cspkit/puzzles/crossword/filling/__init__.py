"""Filling a given grid from a word list."""
