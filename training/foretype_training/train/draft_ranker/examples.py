"""Types real changes again with a pretrained model, and notes which rival for each token was right."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from foretype_models.completion.ghost.decoding import DecodedToken, Step, text_of
from foretype_models.completion.ghost.drafting import Drafting
from foretype_models.completion.ghost.rivals import Rivals, rivals_at
from foretype_models.completion.ghost.site import site_at
from foretype_models.experts.context import Query
from foretype_models.languages.java.syntax.declarations import Library
from foretype_models.predictor import Predictor
from foretype_models.pretrained.direct import DirectDrafter
from foretype_models.pretrained.drafter import Decoder
from foretype_models.tensors.arrays import Floats
from foretype_training.data.versions import Versions
from foretype_training.train.draft_ranker.changes import finished_changes
from foretype_training.train.mixer.changes import commits_between
from foretype_training.train.mixer.project_states import counted

_MOST_IN_CHANGE = 80  # tokens


class Example(NamedTuple):
    step: Step
    rivals: Rivals
    wanted: DecodedToken | None  # None where the change is complete, or a comment comes

    @property
    def right(self) -> int:
        """The index of the right rival, or their number if none is."""
        texts = [it.text.strip() or it.kind for it in self.rivals.tokens]
        wanted = self.wanted and (self.wanted.text.strip() or self.wanted.kind)
        return texts.index(wanted) if wanted in texts else len(texts)


class _Typist:
    """Asks as an editor would. A step is valid until the next is begun."""

    def __init__(self, predictor: Predictor, decoder: Decoder, change: Query) -> None:
        self._session, self._change = predictor.open(change.language), change
        self._drafting = Drafting(DirectDrafter(decoder))
        predictor.catch_up(self._session, _typed_up_to(change, change.edits[-1].start))

    def begin(self, start: int, letters: int) -> Step | None:
        """None where the cursor touches the word before it."""
        query = _typed_up_to(self._change, start + letters)
        site = site_at(self._session, query)
        if not site or site.start != start:
            return None
        self._start = start
        self._drafting.begin(query, letters, is_invoked=False)
        return Step(site.context, site.typed)

    def ask(self, step: Step, wanted: DecodedToken | None) -> Example:
        given = text_of(step.written) + step.typed
        true_text = self._change.text[self._start + len(given) : self._change.offset]  # only spares passes
        draft = self._drafting.draft(given, true_text, lambda: None)
        return Example(step, rivals_at(self._session.ranker, step, draft), wanted)


def project_examples(
    predictor: Predictor, decoders: Sequence[Decoder], versions: Versions, library: Library, count: int
) -> Iterator[tuple[Floats, int]]:
    """The features of the rivals for a token, and the right row. The models take the changes in turn."""
    random = Random(0)
    texts, commits = commits_between(versions, random)
    changes = zip(
        cycle(decoders), finished_changes(versions, commits, counted(texts, library), random), strict=False
    )
    examples = (it for decoder, change in changes for it in change_examples(predictor, decoder, change))
    return islice(((it.rivals.features, it.right) for it in examples if it.rivals.tokens), count)


def change_examples(predictor: Predictor, decoder: Decoder, change: Query) -> Iterator[Example]:
    """`change` has the finished text, and the cursor at the end of what its last edit typed.

    Each token is asked for as the continuation of a ghost text that is right so far, as the start of one, and
    after its first letter.
    """
    text, last, language = change.text, change.edits[-1].start, change.language
    tokens = [it for it in language.scan(text[: change.offset]) if it[1] >= last]
    if not tokens:
        return
    starter, continuer = _Typist(predictor, decoder, change), _Typist(predictor, decoder, change)
    run: Step | None = None
    for kind, start, end in islice(tokens, _MOST_IN_CHANGE):
        token, last, is_right = DecodedToken(kind, text[start:end], 1.0, text[last:start]), end, False
        if run:
            yield (example := continuer.ask(run, None if token.gap.strip() else token))
            is_right = example.right < len(example.rivals.tokens)
        if not is_right:
            run, token = continuer.begin(start, 0), token._replace(gap="")
        for letters in range(min(end - start, 2) * (not kind.isspace())):
            if step := starter.begin(start, letters):
                yield starter.ask(step, token)
        run = run and run.followed_by(token)
    if run and len(tokens) <= _MOST_IN_CHANGE:
        # Ghost text is cut where it meets the rest of the line, or a closing brace, so those do no harm.
        kind, start, end = next(language.scan(text, last), ("", last, last))
        is_cut = "\n" not in text[last:start] or kind == "}"
        yield continuer.ask(run, DecodedToken(kind, text[start:end], 1.0) if is_cut else None)


def _typed_up_to(change: Query, offset: int) -> Query:
    *earlier, edit = change.edits
    text = change.text[:offset] + change.text[change.offset :]
    typing = replace(edit, text=text, end=edit.end - change.offset + offset)
    return replace(change, text=text, offset=offset, edits=(*earlier, typing))
