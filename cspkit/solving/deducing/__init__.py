"""Hints for any model: the deductions that a person could make, easiest first, and a grade."""
