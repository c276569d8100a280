"""Lets javac judge whether the first items of a list can be compiled where they are offered."""
