"""The file in which `similar` caches its vectors, as far as a server must know it."""

from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.tensors.tensor_file import TensorFormat

FORMAT = TensorFormat("method cache", 1)


def remove_unless_within(path: Path, digests: Set[str]) -> None:
    """Removes the cache if it covers any other text. It names no file, so an edited one counts as gone."""
    with suppress(ForetypeError, LookupError, TypeError):
        if digests >= set(FORMAT.read(path).header["methods"]):
            return
    path.unlink(missing_ok=True)
