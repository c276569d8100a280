"""The texts that gradient descent may learn: for each file, the last one that has stood."""

from collections.abc import Mapping

from foretype_models.project.record import FileRecord


class TrainingSet:
    def __init__(self) -> None:
        self._stood: dict[str, FileRecord] = {}

    def revise(
        self, studies: Mapping[str, FileRecord], young: set[str], trusted: set[str]
    ) -> dict[str, FileRecord]:
        """A young text is passed over for the one before it. One that is trusted is taken for the time
        being: if it is edited before it has stood, the one before it returns."""
        stood = {key: study for key, study in studies.items() if key not in young}
        self._stood = stood | {key: self._stood[key] for key in young if key in self._stood}
        taken = self._stood | {key: studies[key] for key in trusted if key in studies}
        return {key: study for key, study in taken.items() if study.words}
