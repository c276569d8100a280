"""Offline work: building corpora, fitting and evaluating checkpoints."""
