"""What the service and its clients agree on, and `service.json`, by which they find it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_server.indexing.state_home import state_home

HOST = "127.0.0.1"
PROOF_HEADER = "Foretype-Proof"
# WebSocket close codes after `exit`
SHUT_DOWN, NOT_SHUT_DOWN = 1000, 4000

FORMAT = "foretype-service"
_VERSION = 1


def address_file() -> Path:
    return state_home() / "service.json"


@dataclass(frozen=True)
class Address:
    port: int
    pid: int
    token: str = field(repr=False)  # shows the service that a client can read this file
    proof: str = field(repr=False)  # shows a client that the service wrote it

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, "version": _VERSION, **asdict(self)}).encode()

    @staticmethod
    def read() -> "Address":
        file = address_file()
        try:
            data = json.loads(file.read_bytes())
            if data["version"] != _VERSION:
                raise ForetypeError(f"another release of Foretype wrote {file}")
            return Address(int(data["port"]), int(data["pid"]), str(data["token"]), str(data["proof"]))
        except FileNotFoundError:
            raise ForetypeError("no service is running") from None
        except OSError as error:
            raise ForetypeError(f"{file}: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise ForetypeError(f"{file} is damaged") from None
