import pytest

from foretype_models.baselines.kneser_ney import KneserNey, estimate
from foretype_models.baselines.language_model import ClosedVocabulary, Preprocessing


@pytest.fixture(scope="session")
def ngram():
    def train(texts, **way):
        preprocessing = Preprocessing(**way)
        stream = [token for text in texts for token in preprocessing.stream(text)]
        vocabulary = ClosedVocabulary(stream)
        return KneserNey(
            vocabulary, preprocessing, estimate(vocabulary.ids(stream), len(vocabulary), 3, True)
        )

    return train
