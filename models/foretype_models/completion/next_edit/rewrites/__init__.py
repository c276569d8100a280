"""Repeats an edit where the same tokens stand. Only `bindings.py` needs Java's binder."""
