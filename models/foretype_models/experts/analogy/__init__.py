"""Analogy: code that has the shape of other code goes on as that does, with its own names."""
