"""Scores the list and ghost text by typing a project's files into a server."""
