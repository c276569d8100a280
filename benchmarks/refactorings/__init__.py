"""Lets javac judge the next edits that follow a rename or a changed signature."""
