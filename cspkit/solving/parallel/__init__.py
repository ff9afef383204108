"""Work on many cores or machines. Nothing here is imported until that is asked for.

`workers` calls a function on one of the `executors`, as a map or a race. `backend` answers
questions about a model that way: for a count or a list, the `scheduler` hands out `parts`, and
`optimising` hands out regions. Where a search is divided is up to its own `Backend.split`.
"""
