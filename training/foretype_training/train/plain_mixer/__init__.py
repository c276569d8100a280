"""Fits the mixer that all plain languages share."""
