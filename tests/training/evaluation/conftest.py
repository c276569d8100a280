import pytest

from foretype_models.language_model import ClosedVocabulary, Preprocessing
from foretype_models.papers.kneser_ney import KneserNey, estimate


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
