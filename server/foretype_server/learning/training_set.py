"""Chooses the version of each file that the dynamic copy learns for good. Any later version is a draft."""

from collections.abc import Mapping

from foretype_models.project.record import FileRecord


class TrainingSet:
    def __init__(self) -> None:
        self._stable: dict[str, FileRecord] = {}

    def revise(
        self, records: Mapping[str, FileRecord], fresh: set[str], trusted: set[str]
    ) -> tuple[dict[str, FileRecord], dict[str, FileRecord]]:
        """Returns the texts to learn for good, and the drafts.

        `fresh` files were edited moments ago and may hold a typo, so their previous version is used.
        Those that are also `trusted`, as after a save by hand, are used as they are until the next edit.
        """
        stable = {key: record for key, record in records.items() if key not in fresh}
        self._stable = stable | {key: self._stable[key] for key in fresh if key in self._stable}
        chosen = self._stable | {key: records[key] for key in trusted if key in records}
        drafts = {key: records[key] for key in sorted(fresh - trusted) if key in records}
        return {key: record for key, record in chosen.items() if record.words}, drafts
