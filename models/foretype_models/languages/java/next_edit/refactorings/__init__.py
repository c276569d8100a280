"""Carries a changed Java declaration to the names that are bound to it."""
