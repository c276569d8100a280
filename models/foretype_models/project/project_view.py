"""Answers from a project's counts for one open file: what followed a context, and which files are alike."""

import numpy as np

from foretype_models.project import followers, roles
from foretype_models.project.followers import DEEPEST, Followers, tally
from foretype_models.project.project_counts import ProjectCounts, roles_in
from foretype_models.tensors.arrays import Floats, Integers
from foretype_models.text.source_file import stem_of
from foretype_models.text.spacing import kind_of
from foretype_models.text.tokens import NAME_CLASS, START, is_name
from foretype_models.text.word_list import EXACT, NO_MATCH, highest

TABLES = ("tokens", "tokens in directory", "tokens in similar files", "names", "names in similar files")
FEATURE_NAMES = (
    *followers.feature_names(TABLES),
    *roles.FEATURE_NAMES,
    "files using",
    *(f"share of {files} using" for files in ("files", "directory", "similar files")),
    "used",
)
_SIMILAR_FILES = 8
_REWEIGH_EVERY = 16  # tokens
_CLOSEST_FILES, _CLOSEST_TOKENS = 3, 2500  # that are searched for analogies
_TOO_COMMON = 300  # a name in more files than this says little about which of them are alike


class ProjectView:
    """The project as seen from one open file, whose saved version is left out: the buffer replaces it."""

    def __init__(self, counts: ProjectCounts, key: str) -> None:
        self.counts, self.key = counts, key
        self.others = np.append(np.ones(len(counts.keys)), 0)
        self.roles, self.files_using = counts.roles, counts.files_using
        if (own := counts.file_of.get(key)) is not None:
            self.others[own] = 0
            words = counts.vocabularies.of_file(own)
            self.roles, self.files_using = counts.roles.copy(), counts.files_using.copy()
            self.roles[words] -= roles_in(counts.records[key], counts.kinds[words])
            self.files_using[words] -= 1
        folder = key.rpartition("/")[0]
        self.neighbours = self.others * [*(it.rpartition("/")[0] == folder for it in counts.keys), False]
        self.neighbours_using = self._using(self.neighbours)
        self._names: frozenset[str] | None = None

    def has(self, word: str) -> bool:
        number = self.counts.ids([word])[0]
        return bool(number > 0 and self.files_using[number])

    def weigh_files_near(self, above: list[str]) -> None:
        """Weighs the other files by this one's name, and by its last tokens above the cursor."""
        end, stem = len(above) - len(above) % _REWEIGH_EVERY, stem_of(self.key)
        tested = stem.removesuffix("s").removesuffix("Test")
        self.weigh_files(frozenset(filter(is_name, {stem, tested, *above[max(end - 1200, 0) : end]})))

    def weigh_files(self, names: frozenset[str]) -> None:
        """Weighs the other files by the rare names that they share with this one."""
        if names == self._names:
            return
        counts = self.counts
        ids = np.sort(counts.ids(list(names)))
        ids = ids[ids > 0]
        ids = ids[(counts.files_using[ids] <= _TOO_COMMON) & (self.files_using[ids] > 0)]
        sizes = counts.files_using[ids]
        rows = np.arange(sizes.sum()) + np.repeat(counts.first_user[ids] - (np.cumsum(sizes) - sizes), sizes)
        shared = np.bincount(counts.users[rows], np.repeat(counts.rarity[ids] ** 2, sizes), len(counts.keys))
        likeness = np.append(shared / counts.norms, 0) * self.others
        self.similar = (likeness / (likeness.max() + 1e-9)) ** 3
        closest = np.zeros_like(self.similar)
        top = highest(self.similar, _SIMILAR_FILES)
        closest[top] = self.similar[top]
        self.similar_using = self._using(closest)
        self.closest_files = self._joined(highest(closest, _CLOSEST_FILES))
        self.popularity = self.similar_using + 0.2 * self.neighbours_using
        self.popularity += 0.2 * self.files_using / max(len(counts.keys), 1)
        with np.errstate(divide="ignore"):
            self.log_popularity = np.log(self.popularity * (counts.kinds >= NAME_CLASS))[1:]
        self._names = names

    def _joined(self, files: Integers) -> tuple[Integers, Integers, Integers]:
        """The id, kind and file of each token near the start of those files that are at all similar."""
        counts, files = self.counts, np.sort(files[self.similar[files] > 0])
        parts = [
            counts.stream[counts.starts[it] - 1 : counts.starts[it + 1]][:_CLOSEST_TOKENS] for it in files
        ]
        stream = np.concatenate([counts.stream[:1], *parts])
        return stream, counts.kinds[stream], np.repeat([-1, *files], [1, *map(len, parts)])

    def _using(self, weights: Floats) -> Floats:
        """For each word, the weighted share of these files that use it."""
        using = np.zeros(len(self.counts.kinds))
        for number in np.flatnonzero(weights).tolist():
            using[self.counts.vocabularies.of_file(number)] += weights[number]
        return using / (float(weights.sum()) + 0.2)


class ProjectMatches:
    """What followed the present context in the project, its directory, and the files most like this one."""

    def __init__(self, view: ProjectView, above: list[str]) -> None:
        self.view, counts = view, view.counts
        self._previous_kind = kind_of(above[-1] if above else START)
        names = [token for token in above[-60:] if is_name(token)][-DEEPEST:]
        self.tables: list[Followers] = []
        for index, context, scopes in (
            (counts.all_tokens, above[-DEEPEST:], (view.others, view.neighbours, view.similar)),
            (counts.names_only, names, (view.others, view.similar)),
        ):
            found, depths, weights, owners = index.matches(counts.ids(context))
            weights *= found > 0
            self.tables.append(tally(found, depths, [weights * scope[owners] for scope in scopes]))
        with np.errstate(divide="ignore"):
            self._scores = [np.log(table.smoothed[:-1].sum(1)) for table in self.tables]

    def propose(self, typed: str) -> list[str]:
        words = self.view.counts.words
        proposed = words.best(self.view.log_popularity, typed, 16 if typed else 10)
        fit = np.full(len(words.words) + 1, NO_MATCH if typed else EXACT, np.float32)
        if typed:
            numbers, match_scores = words.matching(typed)
            fit[numbers + 1] = match_scores
        for table, scores, count in zip(self.tables, self._scores, (16, 6), strict=True):
            best = table.ids[highest(scores + fit[table.ids[:-1]], count)]
            proposed += [words.words[number - 1] for number in best.tolist()]
        return proposed

    def describe(self, words: list[str]) -> Floats:
        """[words, FEATURE_NAMES]"""
        view, ids = self.view, self.view.counts.ids(words)
        rows = np.maximum(ids, 0)
        files = view.files_using[rows]
        columns = [
            np.log1p(files) / 4,
            files / (len(view.counts.keys) + 1),
            np.sqrt(view.neighbours_using[rows]),
            np.sqrt(view.similar_using[rows]),
            files > 0,
        ]
        used_as = roles.describe_roles(view.roles[rows] * (ids > 0)[:, None], self._previous_kind)
        return np.concatenate(
            [*(table.describe(ids) for table in self.tables), used_as, np.array(columns).T], 1
        )
