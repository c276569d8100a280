"""Says whether ghost text may write a token."""

from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.context import rules_at, semantics_at
from foretype_models.languages.java.rules.meaning import TIED_SHARE, Meaning
from foretype_models.text.tokens import is_word


def sure_meaning(context: CompletionContext, token: str) -> Meaning | None:
    """What a token means if ghost text may write it as it is: legal, unambiguous and not discouraged."""
    if not is_word(token):
        return Meaning(token)
    rules = rules_at(context)
    meanings = rules.meanings(token)
    if not meanings or meanings[0].text != token or any(it.share == TIED_SHARE for it in meanings):
        return None
    meaning = meanings[0]
    if meaning.stub and not semantics_at(context).declaring:  # it stands for a whole method
        return None
    return None if rules.is_discouraged(token, meaning) or rules.cannot_construct(meaning) else meaning
