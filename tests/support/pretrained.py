"""Finds the pretrained model's process."""

from contextlib import suppress

import psutil


def model_processes(parent):
    found = []
    for child in parent.children():
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("foretype_server.hosting.child" in child.cmdline())
    return found
