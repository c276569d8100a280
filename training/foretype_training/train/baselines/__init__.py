"""Trains the papers' models."""
