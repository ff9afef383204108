"""Marking a whole class: finding the submissions, running them, and reporting."""
