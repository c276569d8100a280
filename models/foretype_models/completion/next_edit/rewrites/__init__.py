"""Repeats an edit where the same tokens stand, in any language."""
