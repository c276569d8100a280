"""The candidates for the next token, and which experts propose each."""

from itertools import islice

from foretype_models.java.situation import Situation
from foretype_models.lexer import PLACEHOLDERS, STRING, is_name
from foretype_models.mixer import neural, structure
from foretype_models.mixer.experts import Experts
from foretype_models.word_list import highest


def propose(experts: Experts, coined: list[str], typed: str) -> dict[str, list[str]]:
    matches = experts.project
    declared, pool = structure.propose_declared(experts.situation, experts.types, typed)
    if experts.situation.declaring and experts.situation.place == "members":
        declared += _undeclared(experts.file.unqualified(typed), experts.situation)
    if pool:
        scores = (experts.dynamic or experts.static).score(pool)[0]
        declared += [pool[number] for number in highest(scores, 16).tolist()]
    proposals = {
        "static": neural.propose_likely(experts.static, typed),
        "file counts": experts.file.propose(typed),
        "project counts": matches.propose(typed) if matches else [],
        "structure": declared,
        "resemblance": coined,
    }
    if experts.dynamic:
        # The copy remembers names that have since been renamed or deleted. Only the counts know.
        proposals["dynamic"] = [
            word
            for word in neural.propose_likely(experts.dynamic, typed)
            if not is_name(word) or experts.file.has(word) or (matches and matches.view.has(word))
        ]
    return proposals


def _undeclared(used: list[str], situation: Situation) -> list[str]:
    """A member is often used before it is written."""
    return list(islice((name for name in used if name not in situation.names), 8))


def may_offer(word: str, above: list[str], situation: Situation) -> bool:
    if word in PLACEHOLDERS or "\ufffd" in word:  # U+FFFD stands for a letter that could not be decoded
        return False
    if not situation.after_dot:
        return True
    if is_name(word):
        return not situation.exhaustive or word in situation.names
    receiver = above[-2] if len(above) > 1 else ")"
    is_value = receiver in (")", "this", "super", STRING) or (is_name(receiver) and receiver[0].islower())
    if word == "new":
        return is_value == (above[-1] == ".")  # `outer.new Inner()` and `Type::new`
    return word in ("<", "*") or (word in ("class", "this", "super") and not is_value)
