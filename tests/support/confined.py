"""Runs `foretype` under caps on memory and CPU time, and bound by the modes of files even as root."""

import ctypes
import os
import sys

CONFINED = (sys.executable, "-P", __file__)
MOST_BYTES, MOST_SECONDS = 1 << 30, 90  # for each process
_DROP_CAPABILITY, _OVERRIDE_MODES, _READ_ANYTHING = 24, 1, 2  # Linux's numbers


def main():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    if os.getuid() == 0:
        for capability in (_OVERRIDE_MODES, _READ_ANYTHING):
            assert ctypes.CDLL(None).prctl(_DROP_CAPABILITY, capability, 0, 0, 0) == 0
    os.execv(sys.executable, [sys.executable, "-m", "foretype_server", *sys.argv[1:]])


if __name__ == "__main__":
    main()
