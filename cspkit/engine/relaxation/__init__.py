"""Counting across linear sums: what follows from adding up multiples of several of them.

`rows` holds the sums. `simplex` proposes the multiples, in floating point. `combination` adds them
up in integers and propagates the result, so a rounding error can lose an inference but never make
a false one. `steering` decides when all that is worth its time, and lets it choose decisions.
"""
