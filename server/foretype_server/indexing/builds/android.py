"""Finds the platform classes that an Android build compiles against."""

from collections.abc import Iterator
from pathlib import Path

from foretype_server.indexing.builds.disk import Disk, folder_from_environment, home, local_path
from foretype_server.indexing.builds.versions import version_order

_USER_FOLDERS = ("Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk")


def android_jar(compile_sdk: str, build_root: Path, disk: Disk) -> Path | None:
    """The `android.jar` of an API level, or else the newest."""
    wanted = f"android-{compile_sdk.removeprefix('android-')}"
    for sdk in _sdks(build_root, disk):
        if jars := list(
            filter(disk.is_file, (it / "android.jar" for it in disk.children(sdk / "platforms")))
        ):
            return max(jars, key=lambda jar: (jar.parent.name == wanted, version_order(jar.parent.name)))
    return None


def _sdks(build_root: Path, disk: Disk) -> Iterator[Path]:
    stated = disk.properties(build_root / "local.properties").get("sdk.dir")
    if stated and (sdk := local_path(build_root, stated)):
        yield sdk
    yield from filter(None, map(folder_from_environment, ("ANDROID_HOME", "ANDROID_SDK_ROOT")))
    yield from (home() / folder for folder in _USER_FOLDERS)
