"""Reads Maven builds."""
