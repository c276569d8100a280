"""Reads the structure of Java source, however half written it is."""
