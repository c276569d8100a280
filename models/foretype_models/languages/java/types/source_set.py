"""What a group of files is compiled against, such as one module's main code or its tests."""

from collections.abc import Mapping
from dataclasses import dataclass

from foretype_models.languages.java.syntax.declarations import Library


@dataclass(frozen=True, eq=False)
class SourceSet:
    """Folders are prefixes of keys, such as `app/src/main/`."""

    folders: frozenset[str]
    visible_folders: frozenset[str]  # its own, and those of the source sets that it depends on
    library: Library
    is_complete: bool = False  # every dependency is known and on the disk


def source_folder(key: str, folders: Mapping[str, object]) -> str | None:
    """The innermost of the folders that holds a file."""
    end = len(key)
    while folders and end >= 0:
        end = key.rfind("/", 0, end)
        if key[: end + 1] in folders:
            return key[: end + 1]
    return None
