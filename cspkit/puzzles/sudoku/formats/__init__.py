"""Sudoku as text, JSON and pictures. All but PDF and PNG can be read back."""
