"""The values of the setting `model`: where the pretrained model comes from."""

import ipaddress
import re
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import urlsplit

_HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_RELATIVE = ("./", ".\\", "../", "..\\")


@dataclass(frozen=True)
class Automatic:
    """The model that suits this machine."""


@dataclass(frozen=True)
class HubModel:
    name: str


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @property
    def name(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class ServerAddress:
    url: str  # after a `#` it may name one of the server's models

    @property
    def name(self) -> str:
        """Without any password."""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


ModelSource = Automatic | HubModel | ModelFolder | ServerAddress


def is_relative_folder(value: str) -> bool:
    """It must start with a dot, or else a folder in the workspace could pass for a hub name."""
    return value.startswith(_RELATIVE)


def parse_source(value: str) -> ModelSource | None:
    """Returns None for `off`. Raises ValueError for a value of no known form."""
    if not value.isprintable():
        raise ValueError(value)
    if value in ("auto", "off"):
        return Automatic() if value == "auto" else None
    if value.startswith(("http://", "https://")):
        parts = urlsplit(value)
        if parts.hostname and parts.port != 0 and not parts.query and not re.search(r"[\s\\]", value):
            return ServerAddress(value)
    elif value.startswith(("~/", "~\\")):
        return ModelFolder(Path.home() / value[2:])
    elif PurePath(value).is_absolute() or is_relative_folder(value):
        return ModelFolder(Path(value).absolute())
    elif _HUB_NAME.fullmatch(value):
        return HubModel(value)
    raise ValueError(value)
