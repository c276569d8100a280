"""Decides when a project's dynamic copy is fine-tuned, and runs that in a child process."""
