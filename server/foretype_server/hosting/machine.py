"""What this machine can afford. Only its hardware counts, so that a busy moment changes nothing."""

import os

import numpy as np
import psutil

from foretype_server.hosting.source import HubModel

SMALLER, LARGER = HubModel("HuggingFaceTB/SmolLM2-135M"), HubModel("HuggingFaceTB/SmolLM2-360M")

_MOST_THREADS = 4
_BYTES_FOR_THE_LARGER = 7 << 30  # a machine sold with 8 GB reports a little less
_VECTOR_BITS_FOR_THE_LARGER = 1024  # of all its threads together
# By NumPy's names, old and new. Arm's cores run two or more of their 128-bit vectors at once.
_VECTOR_BITS = {"X86_V4": 512, "AVX512_SKX": 512, "X86_V3": 256, "AVX2": 256, "ASIMD": 256}


def suitable_models() -> list[HubModel]:
    """The models that `auto` may take, best first."""
    extensions = np.show_config("dicts")["SIMD Extensions"]
    names = [*extensions.get("baseline", ()), *extensions.get("found", ())]
    bits = max((_VECTOR_BITS.get(it, 0) for it in names), default=0)
    is_fast = bits * _cores() >= _VECTOR_BITS_FOR_THE_LARGER
    is_roomy = psutil.virtual_memory().total >= _BYTES_FOR_THE_LARGER
    return [LARGER, SMALLER] if is_fast and is_roomy else [SMALLER]


def model_threads() -> int:
    return max(_cores() // 2, 1) if is_on_battery() else _cores()


def is_on_battery() -> bool:
    try:
        battery = psutil.sensors_battery()
    except OSError:  # some containers have no /sys/class/power_supply
        return False
    return battery is not None and battery.power_plugged is False


def _cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else _MOST_THREADS
    return min(psutil.cpu_count(logical=False) or 1, allowed, _MOST_THREADS)
