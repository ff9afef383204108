"""Putting one question to several backends, on one model or on a family of them."""
