"""Measures how well a model predicts code that it has not seen."""
