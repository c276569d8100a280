"""Scores ghost text and next edits by making a project's commits again."""
