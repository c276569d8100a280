"""Completes strings, characters and numbers, which the networks and the mixer see only as placeholders."""
