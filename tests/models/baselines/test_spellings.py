import numpy as np

from foretype_models.baselines.pointer.spellings import Spellings
from foretype_models.text.tokens import FIXED_TOKENS
from support.samples import NOUNS, random_checkpoint


def test_ids_that_share_a_slot_keep_their_own_spellings():
    vocabulary = random_checkpoint().vocabulary
    words = [*FIXED_TOKENS, "size", *(f"{NOUNS[number % 10]}Of{number}" for number in range(140_000))]
    spellings = Spellings(vocabulary, words, vocabulary.names)
    every_word = [*words, "String", "System", "out", "value"]
    assert [every_word[number] for number in spellings.name_ids] == vocabulary.names
    random = np.random.default_rng(0)
    for _ in range(20):
        ids = np.unique(
            [*spellings.name_ids, *random.integers(200, 210, 9) + (random.integers(0, 3, 9) << 16)]
        )
        rows, weights = spellings.of(ids)
        expected_rows, expected_weights = vocabulary.spell([every_word[number] for number in ids])
        assert np.array_equal(rows, expected_rows) and np.array_equal(weights, expected_weights)
        weights *= 0  # as name dropout does
