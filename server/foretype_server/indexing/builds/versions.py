"""Orders versions, and matches them against the ranges of Maven and Gradle."""

import re
from functools import lru_cache

Order = tuple[tuple[int, int, str], ...]

_PRE_RELEASES = {"dev": 0, "ea": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2, "m": 3, "milestone": 3}
_PRE_RELEASES |= {"rc": 4, "cr": 4, "snapshot": 5}
_PRE_RELEASE, _END, _QUALIFIER, _NUMBER = range(4)
_RANGE = re.compile(r"([\[(\]])([^,\[\]()]*+)(?:(,)([^,\[\]()]*+))?([\])\[])")
_LATEST = ("latest.release", "latest.integration", "LATEST", "RELEASE")


@lru_cache(maxsize=4096)
def version_order(version: str) -> Order:
    """A key by which `1.9 < 1.10-rc1 < 1.10 == 1.10.0.Final < 1.10-jre < 1.10.1`."""
    parts: list[tuple[int, int, str]] = []
    for part in (*re.findall(r"[0-9]{1,18}|[a-z]+", version.lower()), ""):
        if part.isdigit():
            parts.append((_NUMBER, int(part), ""))
            continue
        while parts[-1:] == [(_NUMBER, 0, "")]:
            parts.pop()
        if part in _PRE_RELEASES:
            parts.append((_PRE_RELEASE, _PRE_RELEASES[part], ""))
        elif part not in ("", "ga", "final", "release"):
            parts.append((_QUALIFIER, 0, part))
    return (*parts, (_END, 0, ""))


def is_unknown(wanted: str) -> bool:
    return not wanted or "$" in wanted


def is_range(wanted: str) -> bool:
    return wanted.startswith(("[", "(", "]"))


def is_dynamic(wanted: str) -> bool:
    return is_range(wanted) or wanted.endswith("+") or wanted in _LATEST


def matches(wanted: str, version: str, as_gradle: bool = False) -> bool:
    """Whether a version is the one wanted, or lies in `[1,2)` or `1.+`. Gradle's `2)` excludes `2-rc1`."""
    if wanted in _LATEST:
        return "release" not in wanted.lower() or not version.endswith("SNAPSHOT")
    if wanted.endswith("+"):
        return version.startswith(wanted[:-1])
    if not is_range(wanted):
        return wanted == version
    order = version_order(version)
    for opener, low, comma, high, closer in _RANGE.findall(wanted.replace(" ", "")):
        high = high if comma else low
        is_above = not low or order > version_order(low) or (opener == "[" and order == version_order(low))
        is_below = not high or order < version_order(high) or (closer == "]" and order == version_order(high))
        is_preview = as_gradle and high and closer != "]" and _base(order) == version_order(high)
        if is_above and is_below and not is_preview:
            return True
    return False


def _base(order: Order) -> Order:
    end = next(at for at, part in enumerate(order) if part[0] != _NUMBER)
    return (*order[:end], (_END, 0, ""))
