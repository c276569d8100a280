"""Hands memory that is no longer used back to the system."""

import ctypes
import sys


def release_free_memory() -> None:
    """Makes glibc return what threads have freed. Other allocators do that by themselves."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
