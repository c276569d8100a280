"""Chooses the version of each file that the dynamic copy is trained on."""

from collections.abc import Mapping

from foretype_models.project.record import FileRecord


class TrainingSet:
    def __init__(self) -> None:
        self._stable: dict[str, FileRecord] = {}

    def revise(
        self, records: Mapping[str, FileRecord], fresh: set[str], trusted: set[str]
    ) -> dict[str, FileRecord]:
        """Returns the texts to train on.

        A `fresh` edit may be a typo, so the file's previous version is used. A `trusted` edit is used at
        once, but if the file changes again while it is fresh, the previous version returns.
        """
        stable = {key: record for key, record in records.items() if key not in fresh}
        self._stable = stable | {key: self._stable[key] for key in fresh if key in self._stable}
        chosen = self._stable | {key: records[key] for key in trusted if key in records}
        return {key: record for key, record in chosen.items() if record.words}
