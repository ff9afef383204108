"""Traces as JSON lines, written and read again, and move logs read as traces."""
