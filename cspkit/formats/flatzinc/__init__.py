"""FlatZinc, the language into which MiniZinc flattens a model for a solver.

`syntax` reads the items, `predicates` says what each constraint means, and `reader` puts a model
together from them. `library/` tells MiniZinc which global constraints to leave whole.
"""
