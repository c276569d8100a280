"""Decides when a project's dynamic copy learns, and runs that in the background."""
