"""Finds, reads and stores the files of a workspace folder."""
