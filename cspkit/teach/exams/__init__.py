"""Exam questions drawn from a model, with their worked answers."""
