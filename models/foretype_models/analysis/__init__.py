"""Reads finished code with the network: what it resembles, where it surprises, how it might go on."""
