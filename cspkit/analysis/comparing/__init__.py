"""Putting one question to several solvers, on one model or on many."""
