"""Reads workspace folders, runs the learner on them, and keeps what was learned."""
