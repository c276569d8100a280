"""Completes strings, characters and numbers, which the network and the mixer see only as placeholders."""
