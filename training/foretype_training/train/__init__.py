"""Trains the networks, the mixer and the baselines."""
