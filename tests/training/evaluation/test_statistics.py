import numpy as np
import pytest

from foretype_training.evaluation.statistics import (
    cliffs_delta,
    compare,
    compare_by_length,
    compare_sentences,
    confidence_interval,
    hits,
    magnitude,
    reciprocal_ranks,
)


def test_a_miss_and_a_rank_past_ten_count_for_nothing():
    assert hits([0, 1, 5, 6], 5).tolist() == [0, 1, 1, 0]
    assert reciprocal_ranks([0, 1, 4, 10, 11]).tolist() == [0, 1, 0.25, 0.1, 0]


def test_cliffs_delta_is_its_definition():
    random = np.random.default_rng(0)
    first, second = random.integers(6, size=40), random.integers(4, size=25)
    assert cliffs_delta(first, second) == pytest.approx(np.sign(first[:, None] - second).mean())
    assert [magnitude(delta) for delta in (0.1, -0.2, 0.4, -0.5)] == [
        "negligible",
        "small",
        "medium",
        "large",
    ]


def test_six_wins_of_six_have_the_exact_two_sided_p():
    assert compare([1, 2, 3, 4, 5, 6], [0] * 6).p == pytest.approx(2 / 2**6)
    assert compare([1, 2, 3], [1, 2, 3]).p == 1


def test_a_sentence_counts_once_whatever_its_length():
    first, second, sentences = [1, 1, 1, 0], [3, 0, 0, 1], [7, 7, 7, 9]
    top = compare_sentences(first, second, sentences)
    assert (top[1].units, top[1].first, top[1].second) == (2, 0.5, 0.5)
    assert top[5].second == pytest.approx(2 / 3)
    by_length = compare_by_length(first, second, sentences, [3, 3, 3, 1])
    assert {length: tops[1].delta for length, tops in by_length.items()} == {1: -1, 3: 1}


def test_the_interval_covers_the_truth_though_the_tokens_of_a_file_go_together():
    random, files = np.random.default_rng(0), np.repeat(np.arange(30), 50)
    intervals = [
        confidence_interval(random.random(len(files)) < random.random(30)[files], files) for _ in range(30)
    ]
    assert sum(low < 0.5 < high for low, high in intervals) >= 26  # resampling tokens would cover about 11
    assert all(high - low < 0.3 for low, high in intervals)
    assert confidence_interval([0, 1], ["one", "one"]) is None
