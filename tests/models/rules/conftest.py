"""Java's rules are tested on the real JDK and a fixed ranking, so that no test depends on the weights."""

from functools import cache

import numpy as np
import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.completion.items import suggest
from foretype_models.languages.java.context import rules_at
from foretype_models.languages.java.experts.structure import Structure
from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.jdk import jdk_archives
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.ranker import Ranking
from support.fixed_expert import reciting


class Editor:
    """Completes at the `¦` of a file in the package `shop`, in a project of the other files."""

    def __init__(self):
        self.predictor = reciting("none")
        self._library = ArchiveLibrary(jdk_archives())
        self._snapshot = cache(self._new_snapshot)

    def _new_snapshot(self, others):
        records = {f"Other{number}.java": FileRecord.of(text, JAVA) for number, text in enumerate(others)}
        return with_library(ProjectSnapshot().updated(records), self._library)

    def query(self, marked, *others):
        if "class" not in marked and "enum " not in marked and "module " not in marked:
            marked = f"class Work {{\n void run() {{\n {marked}\n }}\n}}"
        if "package " not in marked and "module " not in marked:
            marked = f"package shop;\n{marked}"
        return Query(
            marked.replace("¦", ""), marked.index("¦"), "Work.java", self._snapshot(others), language=JAVA
        )

    def items(self, marked, ranked, *others):
        """The list, where the models rank the words of `ranked` in that order."""
        words = ranked.split()
        zeros = np.zeros(len(words), int)
        ranking = Ranking(words, 0.4 / (1 + np.arange(len(words))), zeros, zeros)
        context = self.predictor.open().locate(self.query(marked, *others))
        return suggest(context, ranking, 10).suggestions

    def words(self, marked, ranked, *others):
        return " ".join(item.word for item in self.items(marked, ranked, *others))

    def expected(self, marked, *others):
        """The words that the rules propose."""
        context = self.predictor.open().locate(self.query(marked, *others))
        return " ".join(rules_at(context).expected_words(context.typed))

    def having(self, feature, marked, words, *others):
        """Those of some words for which a feature of the structure expert is not zero."""
        context = self.predictor.open().locate(self.query(marked, *others))
        column = Structure(None).features(context, words.split())[:, Structure.feature_names.index(feature)]
        return " ".join(word for word, value in zip(words.split(), column, strict=True) if value)

    def insertions(self, marked, word, *others):
        """For each item of a word, its text and what it imports."""
        items = (item for item in self.items(marked, word, *others) if item.word == word)
        return [" ".join([item.edits[0].text, *(each.name for each in item.imports)]) for item in items]

    def ghost(self, marked, recited, *others):
        predictor = reciting(recited)
        ghost = predictor.inline_completion(predictor.open(), self.query(marked, *others))
        return ghost and " ".join([ghost.edits[0].text, *(each.name for each in ghost.imports)])


@pytest.fixture(scope="session")
def editor():
    return Editor()
