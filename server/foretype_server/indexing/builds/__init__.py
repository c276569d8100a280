"""Finds the JDK and the dependencies that are already on the disk, running no program."""
