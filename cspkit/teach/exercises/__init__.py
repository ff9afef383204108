"""Checking the functions that students write."""
