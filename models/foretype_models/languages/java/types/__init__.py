"""Resolves names and types, to say what is in scope and what is expected at the cursor."""
