"""Counting across linear sums: what follows from adding up multiples of several of them.

`rows` holds the sums, and `cuts` rounds them into more. `simplex` proposes the multiples, in
floating point. `combination` adds them up in integers and propagates the result, so a rounding
error can lose an inference but never make a false one. `relaxation` does all that in turn,
`advice` finds a decision in the outcome, and `steering` says when either is worth its time.
"""
