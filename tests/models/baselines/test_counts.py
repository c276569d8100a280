from collections import Counter

import numpy as np
import pytest

from foretype_models.baselines.cache import Cached
from foretype_models.baselines.committee import Committee, CommitteeMember, likeliest_weights
from foretype_models.baselines.kneser_ney import KneserNey, estimate
from foretype_models.baselines.language_model import ClosedVocabulary, Preprocessing
from foretype_models.errors import ForetypeError
from support.token_texts import token_lines

TOKENS = Preprocessing(language="tokens")


def ngram(text, order, interpolated=True):
    tokens = TOKENS.stream(text)
    words = ClosedVocabulary.commonest(Counter(tokens))
    return KneserNey(words, TOKENS, estimate(words.ids(tokens), len(words), order, interpolated))


# KenLM's "Perplexity including OOVs", with token_lines(1, 2000) as train and token_lines(2, 300) as test:
#   lmplz -o ORDER < train > model.arpa && query -v summary model.arpa < test
@pytest.mark.parametrize(("order", "kenlm"), [(2, 26.429743), (3, 11.733569), (5, 12.468070), (9, 12.602320)])
def test_perplexity_is_kenlms(order, kenlm):
    model = ngram(token_lines(1, 2000), order)
    chances, _ = model.probabilities(model.start(), TOKENS.stream(token_lines(2, 300)))
    assert np.exp(-np.log(chances).mean()) == pytest.approx(kenlm, rel=1e-6)


def test_back_off_gives_a_seen_word_only_its_discounted_count():
    model = ngram("a b\na b\na c\n", 2, interpolated=False)
    after_a = model.distribution(model.read(model.start(), ["a"]))
    assert after_a[model.vocabulary.ids(["b", "c"])] == pytest.approx([(2 - 1) / 3, (1 - 0.5) / 3])


@pytest.mark.parametrize("interpolated", [False, True])
@pytest.mark.parametrize("text", ["a", "a a a <unk> a\n<unk> <unk>", "a b\na b\na b\nc\nc\nd"])
def test_tiny_texts_give_proper_distributions(text, interpolated):
    model = ngram(text, 9, interpolated)
    rows, _ = model.distributions(model.start(), TOKENS.stream(text))
    assert rows.min() > 0
    assert rows.sum(1) == pytest.approx(1)


def test_the_cache_holds_only_the_latest_tokens():
    base = ngram("a b c", 2)
    plain, cached = (m.probabilities(m.start(), list("abbca"))[0] for m in (base, Cached(base, 3, 0.25)))
    assert cached == pytest.approx([plain[0], *(0.75 * plain[1:] + 0.25 * np.array([0, 1 / 2, 0, 0]))])


def test_fitted_weights_recover_a_mixture():
    assert likeliest_weights(np.array([[1, 1, 1, 0], [0, 0, 0, 1.0]])) == pytest.approx([0.75, 0.25])


def test_a_committee_needs_one_vocabulary():
    with pytest.raises(ForetypeError, match="same vocabulary"):
        Committee([CommitteeMember(ngram("a", 2), 1), CommitteeMember(ngram("b", 2), 1)])
