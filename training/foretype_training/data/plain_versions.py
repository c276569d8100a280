"""Reads a sample of the plain files, and of the Java, of a project in two versions."""

import os
import re
from collections import Counter
from pathlib import Path
from random import Random

from foretype_models.errors import ForetypeError
from foretype_models.languages.plain.files import is_generated, is_indexed
from foretype_models.languages.registry import language_of
from foretype_models.text.source_file import decode
from foretype_training.data.versions import Versions

_MOST_CHARACTERS = 400_000  # of each language
_MOST_IN_FOLDER, _LONGEST_FILE = 25, 60_000
_COMPILED = re.compile(r"(?:^|/)(?:lib|build)/.*\.[jt]s$")  # as npm's packages hold it
_NEW_FILES = 0.3  # the share that is kept, to be typed from nothing


def read_plain_versions(folder: Path, random: Random) -> Versions:
    """Takes whole folders at random, so that a file has its neighbours. A new file is empty in `old`."""
    root, versions, taken = folder / "new", (dict[str, str](), dict[str, str]()), Counter[object]()
    folders = sorted((Path(it), sorted(names)) for it, _, names in os.walk(root))
    for inner, names in random.sample(folders, len(folders)):
        for name in random.sample(names, min(len(names), _MOST_IN_FOLDER)):
            key, language = (inner / name).relative_to(root).as_posix(), language_of(name)
            if not language or taken[language] > _MOST_CHARACTERS or not (new := _read(root, key)):
                continue
            old = _read(folder / "old", key)
            if old or random.random() < _NEW_FILES:
                versions[0][key], versions[1][key] = old if language.is_plain else new, new
                taken[language] += len(new)
    if not Versions(*versions).changed():
        raise ForetypeError(f"{folder}: no plain file differs between old and new")
    return Versions(*versions)


def _read(root: Path, key: str) -> str:
    path = root / key
    if _COMPILED.search(key) or not path.is_file():
        return ""
    if (size := path.stat().st_size) > _LONGEST_FILE or not is_indexed(key, size):
        return ""
    text = decode(path.read_bytes()).replace("\r\n", "\n")
    return "" if is_generated(text) or "\0" in text else text
