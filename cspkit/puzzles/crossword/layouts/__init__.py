"""Laying out a word list where there is no grid yet."""
