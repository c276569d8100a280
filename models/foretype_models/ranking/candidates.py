"""The candidates for the next token, and which experts propose each."""

from itertools import islice

from foretype_models.experts import neural, structure
from foretype_models.experts.experts import Experts
from foretype_models.java.types.semantic_context import SemanticContext
from foretype_models.text.lexer import PLACEHOLDERS, STRING, is_name
from foretype_models.text.word_list import highest


def propose(experts: Experts, generated_names: list[str], typed: str) -> dict[str, list[str]]:
    matches = experts.project
    declared, pool = structure.propose_declared(experts.semantics, experts.types, typed)
    if experts.semantics.declaring and experts.semantics.place == "members":
        declared += _undeclared(experts.file.unqualified(typed), experts.semantics)
    if pool:
        scores = (experts.dynamic or experts.static).score(pool)[0]
        declared += [pool[number] for number in highest(scores, 16).tolist()]
    proposals = {
        "static": neural.propose_likely(experts.static, typed),
        "file counts": experts.file.propose(typed),
        "project counts": matches.propose(typed) if matches else [],
        "structure": declared,
        "resemblance": generated_names,
    }
    if experts.dynamic:
        # The copy remembers names that have since been renamed or deleted. Only the counts know.
        proposals["dynamic"] = [
            word
            for word in neural.propose_likely(experts.dynamic, typed)
            if not is_name(word) or experts.file.has(word) or (matches and matches.view.has(word))
        ]
    return proposals


def _undeclared(used: list[str], semantics: SemanticContext) -> list[str]:
    """A member is often used before it is written."""
    return list(islice((name for name in used if name not in semantics.names), 8))


def may_offer(word: str, above: list[str], semantics: SemanticContext) -> bool:
    if word in PLACEHOLDERS or "\ufffd" in word:  # U+FFFD stands for a letter that could not be decoded
        return False
    if not semantics.after_dot:
        return True
    if is_name(word):
        return not semantics.exhaustive or word in semantics.names
    receiver = above[-2] if len(above) > 1 else ")"
    is_value = receiver in (")", "this", "super", STRING) or (is_name(receiver) and receiver[0].islower())
    if word == "new":
        return is_value == (above[-1] == ".")  # `outer.new Inner()` and `Type::new`
    return word in ("<", "*") or (word in ("class", "this", "super") and not is_value)
