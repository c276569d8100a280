"""Fits the mixer, by typing projects that no expert has learned."""
