"""The textbook's search, compiled. It runs when a user names `inference`, `select` or `order`.

It is not the default search with another brancher, because its node counts must be the book's: it
assigns every variable, even one with a single value left, gives each value a branch, and can infer
less than the network does. It is not `backends/textbook`, which is written to be read and yields an
event for every step, because experiments need millions of nodes. Tests hold those two to the same
solutions in the same order.
"""
