"""Reads Java projects and libraries, and stores them as corpora."""
