"""Checks a proposal's names and types with the binder and the type checker."""

from collections.abc import Iterator

from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.checking.proposal import Proposal
from foretype_models.languages.java.completion.legality import sure_meaning
from foretype_models.languages.java.context import scope_of, semantics_at
from foretype_models.languages.java.experts.name_generation import generate_names
from foretype_models.languages.java.rules.declaration_errors import declaration_errors
from foretype_models.languages.java.rules.finals import assigns_a_final
from foretype_models.languages.java.rules.flow_errors import flow_errors
from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.operand_errors import operand_errors
from foretype_models.languages.java.rules.repeated_members import repeated_members
from foretype_models.languages.java.rules.type_errors import type_errors
from foretype_models.languages.java.rules.variable_errors import variable_errors
from foretype_models.languages.java.types.environment import Environment
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.names import Names
from foretype_models.text.tokens import NUMBER, is_name

_ASSIGN = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", "++", "--")


def meanings(proposal: Proposal, end: int, below: list[str]) -> Iterator[Meaning]:
    """What each of its tokens means, up to the first that cannot stand where it is."""
    context, tokens = proposal.context, proposal.tokens
    for at in range(proposal.first, end):
        if at > proposal.first:
            context = context.followed_by(tokens[at - 1])
        if is_name(tokens[at]) and end > proposal.first + 1:  # the rules look ahead, as for a lambda's arrow
            context = context.before([*tokens[at + 1 : end], *below])
        meaning = sure_meaning(context, tokens[at])
        if not meaning or _is_guessed_package(tokens[at], context):
            return
        yield meaning


def first_type_error(proposal: Proposal, end: int, rest: list[str], below: list[str]) -> int | None:
    """Its position in the tokens before `end`, followed by the `rest` of the statement."""
    tokens = [*proposal.tokens[:end], *rest]
    if not (analysis := semantics_at(proposal.context).analysis):
        return None
    known, first = analysis.inference.environment, analysis.inference.code.end
    shift = proposal.first - first  # the analysis leaves out the statements above that declare nothing
    numbers = {at - shift: proposal.spelling(at) for at in range(proposal.first, end) if tokens[at] == NUMBER}
    declaration = [*known.code.tokens[:first], *tokens[proposal.first :]]
    inference = TypeInference(Environment(known.members, known.owner(0), declaration, numbers))
    code, last = inference.code, end - shift
    names = Names(inference)
    errors = [*type_errors(inference, first), *operand_errors(inference, first)]
    errors += flow_errors(inference, first, last, is_begun=bool(proposal.context.typed))
    errors += repeated_members(inference, first, last)
    errors += declaration_errors(inference, first, last)
    errors += variable_errors(names, first, last, tokens)
    for at in range(max(first - 1, 0), code.end - 1):
        if code.tokens[at + 1] in _ASSIGN and assigns_a_final(names, at, tokens[: at + shift + 1], below):
            errors.append(code.chain_start(at + 1))
    return min(errors) + shift if errors else None


def lacks_the_next_member(proposal: Proposal, end: int, rest: list[str]) -> bool:
    """Whether the `rest` of the statement goes on to a member that the value before its dot does not have."""
    end, rest = end - 1, [proposal.tokens[end - 1], *rest]  # the dot may be the proposal's last token
    dot = next((at for at, token in enumerate(rest[:-1]) if token == "." and is_name(rest[at + 1])), None)
    if dot is None:
        return False
    if dot and rest[dot - 1] in ("null", "true", "false"):
        return True
    semantics = scope_of(proposal.context).semantics(
        [*proposal.tokens[:end], *rest[: dot + 1]], rest[dot + 2 :]
    )
    return semantics.exhaustive and rest[dot + 1] not in semantics.names


def is_misused(meaning: Meaning, previous: str, following: str) -> bool:
    """Whether a method is not called, or a field is."""
    if not meaning.symbols or previous != ".":  # a bare name's symbols are those of the nearest scope only
        return False
    return all(it.kind == ("field" if following == "(" else "method") for it in meaning.symbols)


def _is_guessed_package(token: str, context: CompletionContext) -> bool:
    """A network knows the packages that it was trained on, which are nobody else's."""
    if not is_name(token) or semantics_at(context).place != "import":
        return False
    return not (
        context.is_in_use(token) or token in semantics_at(context).names or token in generate_names(context)
    )
