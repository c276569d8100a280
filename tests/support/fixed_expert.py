"""A predictor whose every answer is known, for testing mechanics apart from the shipped weights."""

import numpy as np

from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.experts.context import Query
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.experts.registry import EXPERTS
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.predictor import Predictor
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.ranking.features import FeatureLayout
from foretype_models.ranking.mixer import Mixer, layer_shapes

_LOGIT = 12.0


def reciting(*snippets):
    """A predictor that is all but sure of what follows the longest match with the start of a snippet."""
    scripts = [lex(snippet) for snippet in snippets]

    class Recital(Expert):
        name = "recital"
        feature_names = ("proposed",)

        def propose(self, context):
            matches = [
                (length, script[length])
                for script in scripts
                for length in range(len(script))
                if context.above[len(context.above) - length :] == script[:length]
            ]
            longest = max(matches)[0]
            return (
                [] if context.generated and not longest else [it for size, it in matches if size == longest]
            )

        def features(self, context, candidates):
            return np.ones((len(candidates), 1))

    layout = FeatureLayout([Recital])
    shapes = layer_shapes(len(layout.names), len(layout.context_names))
    layers = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    layers["direct"][:] = _LOGIT
    return Predictor(mixer=Mixer(layers, Mixer.load(experts=EXPERTS).usual_gaps, layout))


def accepted(predictor, marked, key="", snapshot=None, **options):
    """The text once the ghost text at its `¦` is accepted, or None if there is none."""
    text = marked.replace("¦", "")
    query = Query(text, marked.index("¦"), key, snapshot or ProjectSnapshot(), language=JAVA)
    ghost = predictor.inline_completion(predictor.open(), query, GhostRequest(**options))
    return ghost and text[: ghost.edits[0].start] + ghost.edits[0].text + text[ghost.edits[0].end :]
