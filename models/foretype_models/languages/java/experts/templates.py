"""The expert on the statements that declarations all but dictate, with no precedent in the file.

A constructor or a setter stores each parameter in the field that it is named after. A getter returns its
field. A package line spells the file's folders. How far each is trusted is fitted, like any other feature.
"""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from foretype_models.errors import TooDeepError
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.context import semantics_at
from foretype_models.languages.java.experts.name_generation import generate_names
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.types.environment import Environment
from foretype_models.tensors.arrays import Floats
from foretype_models.text.name_forms import split_accessor, unprefixed
from foretype_models.text.pieces import pieces_of

_LONGEST_BODY = 300  # tokens that are read on each side
_LONGEST_STATEMENT = 6


class Templates(Expert):
    name = "templates"
    description = "How a constructor, an accessor or a package line usually goes on."
    feature_names = ("first", "other")
    context_feature_names = ("any",)

    def propose(self, context: CompletionContext) -> list[str]:
        return context.cached(_next_tokens)

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        tokens = context.cached(_next_tokens)
        return np.array([[it in tokens[:1], it in tokens[1:]] for it in candidates], np.float32)

    def context_features(self, context: CompletionContext) -> list[float]:
        return [bool(context.cached(_next_tokens))]


def follows_a_template(context: CompletionContext, token: str) -> bool:
    """Whether a token is that of the first template which fits what is typed."""
    return token == next((it for it in context.cached(_next_tokens) if it.startswith(context.typed)), None)


def _next_tokens(context: CompletionContext) -> list[str]:
    if semantics_at(context).place == "import":
        return context.cached(generate_names)
    with suppress(TooDeepError):
        if analysis := semantics_at(context).analysis:
            code = analysis.inference.code
            begun = code.tokens[code.statement_start(code.end) : code.end]
            templates = _statements(context, analysis.inference.environment, len(begun))
            fitting = (it for it in templates if len(it) > len(begun) and it[: len(begun)] == begun)
            return list(dict.fromkeys(it[len(begun)] for it in fitting))
    return []


def _statements(context: CompletionContext, environment: Environment, begun: int) -> list[list[str]]:
    """Those that the method at the cursor still lacks. `begun` tokens of one are written."""
    code, blocks = environment.code, environment.blocks
    body = code.parent[code.end]
    header = blocks.header(body) if blocks.role(body) == "method" else None
    if not header or begun >= _LONGEST_STATEMENT:
        return []
    members = environment.owner(body).members
    fields = {
        pieces_of(unprefixed(it.name)): it.name for it in members if it.kind == "field" and not it.static
    }
    prefix, subject = split_accessor(header.name)
    if header.result and subject not in fields:
        return []
    others = _rest_of_body(context, begun)
    names = [code.tokens[end - 1] for _, end in code.items(header.parameters)]
    if not names:
        is_getter = header.result and header.result.name != "void" and not others
        return [["return", *it, fields[subject], ";"] for it in ([], ["this", "."])] if is_getter else []
    stored = (
        [(fields[subject], names[0])]
        if prefix and len(names) == 1 and header.result
        else [(fields[key], name) for name in names if (key := pieces_of(unprefixed(name))) in fields]
    )
    assigned = {name for name, mark in pairwise(others) if mark == "="}
    return [
        [*qualifier, field, "=", name, ";"]
        for field, name in stored
        if field not in assigned and name not in others
        for qualifier in ([["this", "."]] if field == name else [[], ["this", "."]])
    ]


def _rest_of_body(context: CompletionContext, begun: int) -> list[str]:
    """The tokens of the block at the cursor, less the statement that is begun."""
    above, below = Code(context.above[-_LONGEST_BODY:]), Code(context.below[:_LONGEST_BODY])
    before = above.tokens[above.parent[above.end] + 1 : above.end - begun]
    return before + below.tokens[: below.next_of(("}",), 0)]
