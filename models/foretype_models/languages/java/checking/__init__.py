"""Checks any text that is proposed at a cursor, and lays it out. `check.py` is the way in."""
