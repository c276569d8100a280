"""Turns ranked candidates into what the user sees: the list and ghost text."""
