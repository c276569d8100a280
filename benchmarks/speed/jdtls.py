"""Gives jdtls a working Eclipse project, and keeps it off the network and out of the user's folders."""

import os
import platform
import re
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import quoteattr

from benchmarks.errors import BenchmarkError
from benchmarks.files import write_files
from benchmarks.speed.servers import Launch, Server
from benchmarks.speed.sources import Sources

_PACKAGE = re.compile(r"^package\s+([\w.]+)\s*;", re.MULTILINE)
_QUIET_SHARE = 0.1  # of a core
_OPTIONS = {
    "settings": {
        "java": {
            "import": {"maven": {"enabled": False}, "gradle": {"enabled": False}},
            "completion": {"lazyResolveTextEdit": {"enabled": True}},  # faster, and VS Code's default
            "telemetry": {"enabled": False},
        }
    }
}
_DESCRIPTION = """<projectDescription><name>project</name>
<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>
</projectDescription>"""


def launcher_in(installation: Path) -> Path:
    """`installation` is an unpacked release of jdtls, or a conda environment that holds one."""
    launcher = installation / "bin" / ("jdtls.bat" if os.name == "nt" else "jdtls")
    if not launcher.is_file():
        raise BenchmarkError(f"--jdtls: {launcher} does not exist")
    return launcher


def jdtls(installation: Path, home: Path, data: Path) -> Launch:
    """`home` takes what an installation keeps between projects, and `data` the state of one."""
    home.mkdir(exist_ok=True)
    # Java then resolves no other name, so the plugins that look for updates reach nothing.
    (home / "hosts").write_text(f"127.0.0.1 localhost {platform.node()}\n", "utf-8")
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment.pop("XDG_CACHE_HOME", None)
    for variable in ("CLIENT_HOST", "CLIENT_PORT"):  # jdtls would leave stdio for that address
        environment.pop(variable, None)
    if (installation / "conda-meta").is_dir():
        environment["CONDA_PREFIX"] = str(installation)
        environment["PATH"] = os.pathsep.join([str(installation / "bin"), *os.get_exec_path()])
        if (installation / "lib" / "jvm").is_dir():
            environment["JAVA_HOME"] = str(installation / "lib" / "jvm")
    command = [
        str(launcher_in(installation)),
        f"--jvm-arg=-Duser.home={home}",
        f"--jvm-arg=-Djdk.net.hosts.file={home / 'hosts'}",
        *("-configuration", str(home / "configuration")),
        *("-data", str(data)),
    ]
    return Launch(command, environment, _OPTIONS)


def write_eclipse_project(root: Path, sources: Sources) -> Path:
    folders = sorted({folder for name, text in sources.items() if (folder := _source_folder(name, text))})
    entries = []
    for folder in folders:  # Eclipse lets source folders nest only if the outer excludes the inner
        inner = "|".join(f"{it.relative_to(folder)}/" for it in folders if folder in it.parents)
        path = "/".join(folder.parts)
        entries.append(f'<classpathentry kind="src" path={quoteattr(path)} excluding={quoteattr(inner)}/>')
    entries.append('<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/>')
    entries.append('<classpathentry kind="output" path="eclipse-classes"/>')
    classpath = "\n".join(["<classpath>", *entries, "</classpath>"])
    return write_files(root, {**sources, ".project": _DESCRIPTION, ".classpath": classpath})


def wait_until_built(server: Server, seconds: float) -> None:
    """Waits until jdtls is quiet: it goes on building and indexing after it says that it is ready."""
    client, meter, _ = server

    def is_ready() -> bool:
        return any(it["type"] == "ServiceReady" for it in client.received("language/status"))

    meter.wait_for("its report that it is ready", is_ready, seconds)
    meter.wait_for("the end of its build", lambda: meter.share_of_core(1) < _QUIET_SHARE, seconds)


def _source_folder(name: str, text: str) -> PurePosixPath | None:
    """None if the file does not lie where its package says."""
    package = _PACKAGE.search(text)
    steps, folder = tuple(package[1].split(".")) if package else (), PurePosixPath(name).parent.parts
    outside = len(folder) - len(steps)
    return PurePosixPath(*folder[:outside]) if outside >= 0 and folder[outside:] == steps else None
