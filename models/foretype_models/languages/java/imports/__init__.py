"""Chooses the import that a name needs, and where in the file it goes."""
