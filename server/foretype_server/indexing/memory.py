"""Hands memory that is no longer used back to the system."""

import ctypes
import sys


def release_free_memory() -> None:
    """glibc keeps what each thread has freed. Other allocators lack the call, and return it by themselves."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
