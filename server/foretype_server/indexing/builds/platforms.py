"""Where the JDK and the Android SDK are installed."""

import re
import shutil
from collections.abc import Iterator
from os.path import realpath
from pathlib import Path

from foretype_server.indexing.builds.coordinates import version_order
from foretype_server.indexing.builds.files import (
    children,
    folder_from_environment,
    home,
    is_file,
    read_text,
)

SYSTEM_JDK_FOLDERS = ("/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/Library/Java/JavaVirtualMachines")
HOMEBREW_FOLDERS = ("/opt/homebrew/opt", "/usr/local/opt")
_USER_JDK_FOLDERS = (
    ".jdks",
    ".sdkman/candidates/java",
    ".asdf/installs/java",
    ".local/share/mise/installs/java",
    ".gradle/jdks",
    "Library/Java/JavaVirtualMachines",
)
_WINDOWS_VENDORS = ("Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft")
_USER_ANDROID_FOLDERS = ("Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk")
_ANDROID_BUILD = re.compile(r"\bandroid\s*\{|com\.android\.(?:application|library)\b")
_COMPILE_SDK = re.compile(r"\bcompileSdk(?:Version)?[\s=(]*(\d+)")


def jdk_archives() -> list[Path]:
    """The classes and the sources of the first JDK found."""
    for jdk in _jdk_homes():
        classes = (jdk / "lib/modules", jdk / "jre/lib/rt.jar", jdk / "lib/rt.jar")
        if found := list(filter(is_file, (*classes, jdk / "lib/src.zip", jdk / "src.zip"))):
            return found
    return []


def android_archives(gradle_scripts: str, root: Path) -> list[Path]:
    """For an Android build, the `android.jar` that it compiles against, or else the newest."""
    if not _ANDROID_BUILD.search(gradle_scripts):
        return []
    wanted = {f"android-{level}" for level in _COMPILE_SDK.findall(gradle_scripts)}
    for sdk in _android_sdks(root):
        if jars := list(filter(is_file, (it / "android.jar" for it in children(sdk / "platforms")))):
            return [max(jars, key=lambda jar: (jar.parent.name in wanted, version_order(jar.parent.name)))]
    return []


def _jdk_homes() -> Iterator[Path]:
    if java_home := folder_from_environment("JAVA_HOME"):
        yield java_home
    for program in filter(None, map(shutil.which, ("javac", "java"))):
        yield Path(realpath(program)).parent.parent
    yield from sorted(_installed_jdks(), key=_jdk_version, reverse=True)


def _installed_jdks() -> Iterator[Path]:
    folders = [*map(Path, SYSTEM_JDK_FOLDERS), *(home() / folder for folder in _USER_JDK_FOLDERS)]
    if program_files := folder_from_environment("ProgramFiles"):
        folders += [program_files / vendor for vendor in _WINDOWS_VENDORS]
    for folder in folders:
        for jdk in children(folder):
            yield from (jdk, jdk / "Contents/Home")
    for folder in map(Path, HOMEBREW_FOLDERS):
        formulas = (it for it in children(folder) if it.name.startswith("openjdk"))
        yield from (formula / "libexec/openjdk.jdk/Contents/Home" for formula in formulas)


def _jdk_version(jdk: Path) -> list[tuple[int, int, str]]:
    stated = re.search(r'JAVA_VERSION="([^"]*)', read_text(jdk / "release"))
    return version_order(stated[1] if stated else "")


def _android_sdks(root: Path) -> Iterator[Path]:
    if stated := re.search(r"^sdk\.dir\s*=(.+)", read_text(root / "local.properties"), re.MULTILINE):
        sdk = re.sub(r"\\(.)", r"\1", stated[1].strip())
        if not re.match(r"[/\\]{2}", sdk):  # on Windows, such a path names another machine
            yield root / sdk
    yield from filter(None, map(folder_from_environment, ("ANDROID_HOME", "ANDROID_SDK_ROOT")))
    yield from (home() / folder for folder in _USER_ANDROID_FOLDERS)
