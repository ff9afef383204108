"""A page on which a person solves a puzzle of any genre."""
