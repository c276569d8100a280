"""Measures a completion server from outside, over LSP.

Nothing here imports Foretype, so a leak or a lenient metric in the product cannot hide in its scores.
"""
