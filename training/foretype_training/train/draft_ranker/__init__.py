"""Fits the ranker that weighs a pretrained model's draft against the mixer's candidates."""
