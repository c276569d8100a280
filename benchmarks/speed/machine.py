"""The hardware and the versions that a run was measured on."""

import platform
import re
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from benchmarks.client.lsp import Json
from benchmarks.client.meter import memory_kind


def describe_machine() -> Json:
    """Call it before the run, which would count as load."""
    return {
        "processor": _processor(),
        "cores": psutil.cpu_count(),
        "memory_gb": psutil.virtual_memory().total / 1e9,
        "system": platform.platform(),
        "load_before": psutil.cpu_percent(interval=0.25) / 100,
        "memory_kind": memory_kind(),
        "versions": {
            "Python": platform.python_version(),
            **{package: _version(package) for package in ("foretype", "numpy", "pygls")},
        },
    }


def _processor() -> str:
    listing = Path("/proc/cpuinfo")  # on Linux, `platform` does not know the model
    model = re.search(r"model name\s*: (.+)", listing.read_text("utf-8")) if listing.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:  # on the path, but not installed
        return None
