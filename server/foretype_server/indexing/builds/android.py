"""Finds the platform classes that an Android build compiles against."""

import re
from collections.abc import Iterator
from pathlib import Path

from foretype_server.indexing.builds.coordinates import version_order
from foretype_server.indexing.builds.files import (
    children,
    folder_from_environment,
    home,
    is_file,
    read_text,
)

_USER_ANDROID_FOLDERS = ("Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk")
_ANDROID_BUILD = re.compile(r"\bandroid\s*\{|com\.android\.(?:application|library)\b")
_COMPILE_SDK = re.compile(r"\bcompileSdk(?:Version)?[\s=(]*(\d+)")


def android_archives(gradle_scripts: str, root: Path) -> list[Path]:
    """For an Android build, the `android.jar` that it compiles against, or else the newest."""
    if not _ANDROID_BUILD.search(gradle_scripts):
        return []
    wanted = {f"android-{level}" for level in _COMPILE_SDK.findall(gradle_scripts)}
    for sdk in _android_sdks(root):
        if jars := list(filter(is_file, (it / "android.jar" for it in children(sdk / "platforms")))):
            return [max(jars, key=lambda jar: (jar.parent.name in wanted, version_order(jar.parent.name)))]
    return []


def _android_sdks(root: Path) -> Iterator[Path]:
    if stated := re.search(r"^sdk\.dir\s*=(.+)", read_text(root / "local.properties"), re.MULTILINE):
        sdk = re.sub(r"\\(.)", r"\1", stated[1].strip())
        if not re.match(r"[/\\]{2}", sdk):  # on Windows, such a path names another machine
            yield root / sdk
    yield from filter(None, map(folder_from_environment, ("ANDROID_HOME", "ANDROID_SDK_ROOT")))
    yield from (home() / folder for folder in _USER_ANDROID_FOLDERS)
