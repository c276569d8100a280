"""Turns ranked candidates into the list and ghost text, and recent edits into the next edit."""
