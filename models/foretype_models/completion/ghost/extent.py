"""Says how far ghost text is decoded: while it is likely or, if invoked by hand, to the end of its line."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from foretype_models.completion.ghost.decoding import MOST_TOKENS, DecodedToken
from foretype_models.completion.ghost.site import Site
from foretype_models.text.lines import rest_of_line

_AFTER_A_BLOCK = ("else", "catch", "finally", ")", ";", ",")
_MOST_IN_BODY = 200
_SHORTEST_LOOP = 8  # tokens that come again at once


def in_time(
    decoded: Iterable[DecodedToken], guess: list[DecodedToken], is_overdue: Callable[[], bool]
) -> Iterator[DecodedToken]:
    """A short text now is better than a long one after the next key. The guess is decoded already."""
    for token in decoded:
        yield token
        guess = guess[1:] if guess and guess[0].text == token.text else []
        if not guess and is_overdue():
            return


def likely_start(
    site: Site, decoded: Iterable[DecodedToken], threshold: float, is_selected: bool
) -> tuple[list[DecodedToken], list[DecodedToken]]:
    """The tokens that are likely enough together, and the one after them if it was too doubtful."""
    tokens, doubtful, confidence = list[DecodedToken](), [], 1.0
    for token in islice(decoded, MOST_TOKENS):
        confidence *= token.probability
        if confidence < threshold:
            doubtful.append(token)
            break
        if (not tokens and _breaks_line(token)) or _follows_a_block(site, tokens, token.kind):
            break
        is_spaced = token.gap or token.text.isspace()
        if is_spaced and not is_selected and [it.text for it in tokens] == [site.context.typed]:
            break  # the word may not be finished, and a space will say that it is
        tokens.append(token)
    while tokens and all(it.kind != "{" for it in tokens) and _closes_a_block(tokens):
        tokens.pop()  # most editors close a block by themselves
    return tokens, doubtful


def line_or_body(site: Site, decoded: Iterable[DecodedToken], may_fill_body: bool) -> list[DecodedToken]:
    """The tokens up to the end of the line or, on the only line of a block, of that block."""
    context, tokens, depth = site.context, list[DecodedToken](), 0
    before, after = ([it for it in side if it.strip()] for side in (context.above[-4:], context.below[:4]))
    is_body = may_fill_body and before[-1:] == ["{"] and after[:1] == ["}"]
    for token in islice(decoded, _MOST_IN_BODY if is_body else MOST_TOKENS):
        depth += (token.kind == "{") - (token.kind == "}")
        if is_body and depth < 0:
            # A brace on the cursor's line is taken over, so that it moves below the body.
            return [*tokens, token] if rest_of_line(site.text, site.end).strip() else tokens
        if not is_body and _breaks_line(token) and any(it.text.strip() for it in tokens):
            break
        tokens.append(token if tokens or not _is_line_blank(site) else token._replace(gap=""))
        if repeated := _repeated([it.text for it in tokens]):
            return tokens[:-repeated]
    return tokens


def _breaks_line(token: DecodedToken) -> bool:
    return "\n" in token.gap or token.kind == "\n"


def _is_line_blank(site: Site) -> bool:
    return not site.text[site.text.rfind("\n", 0, site.start) + 1 : site.start].strip()


def _closes_a_block(tokens: list[DecodedToken]) -> bool:
    last = tokens[-1]
    return last.text.isspace() or (last.kind == "}" and any(map(_breaks_line, tokens[-2:])))


def _follows_a_block(site: Site, tokens: list[DecodedToken], token: str) -> bool:
    """One block or member is written at a time."""
    kinds = [it.kind for it in tokens]
    if site.context.query.language.is_plain and kinds[-2:-1] != ["\n"]:  # as in `${name}`
        return False
    return kinds[-1:] == ["}"] and kinds.count("}") >= kinds.count("{") and token not in _AFTER_A_BLOCK


def _repeated(texts: list[str]) -> int:
    """How many of the last tokens only say again what came just before them."""
    for period in range(1, len(texts) // 2 + 1):
        length = max(period, _SHORTEST_LOOP)
        if texts[-length:] == texts[-length - period : -period]:
            return length
    return 0
