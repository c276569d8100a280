"""Finds the statements of a proposal that cannot stand among those before and after them."""

from collections.abc import Iterator

from foretype_models.languages.java.checking.proposal import Proposal
from foretype_models.languages.java.syntax.statements import JUMPS
from foretype_models.text.tokens import is_word

_AFTER_A_JUMP = ("}", "case", "default")


def misplaced_statements(proposal: Proposal, below: list[str], is_block_closed: bool) -> Iterator[int]:
    """The starts of those that cannot be reached, cut off the code `below`, or only repeat a neighbour."""
    code, tokens, first = proposal.code, proposal.tokens, proposal.first
    for at in range(max(first - 1, 0), code.end):
        if not proposal.ends_a_statement(at):
            continue
        start = code.statement_start(at)
        statement = range(start, at + 1)
        is_new = at >= first and at > start
        if is_new and (_is_below(proposal, statement, below) or _is_a_loop(proposal, statement)):
            yield start
        if tokens[at] == ";" and tokens[start] in JUMPS:
            if at + 1 < code.end and tokens[at + 1] not in _AFTER_A_JUMP:
                yield at + 1
            is_unasked = start >= first + bool(proposal.context.typed) and not proposal.is_in_own_bracket(at)
            if is_unasked and is_block_closed and below and below[0] not in _AFTER_A_JUMP:
                yield start


def repeated_labels(proposal: Proposal) -> Iterator[int]:
    """The literals after `case` that the switch has above."""
    code, tokens = proposal.code, proposal.tokens

    def is_label(at: int) -> bool:
        is_alone = tokens[at - 1] in ("case", ",") and tokens[at + 1] in (":", "->", ",")
        return is_alone and not is_word(tokens[at]) and proposal.blocks.is_case_label(at)

    for at in filter(is_label, range(proposal.first, code.end)):
        earlier = filter(is_label, code.level(code.parent[at] + 1, at))
        if proposal.spelling(at) in map(proposal.spelling, earlier):
            yield at


def _is_a_loop(proposal: Proposal, statement: range) -> bool:
    """Whether the proposal goes on by saying again what it has just said."""
    if statement.start <= proposal.first or statement.start < len(statement):
        return False
    return all(proposal.spelling(at) == proposal.spelling(at - len(statement)) for at in statement)


def _is_below(proposal: Proposal, statement: range, below: list[str]) -> bool:
    """Whether the code `below` starts with the same statement, literals and all."""
    if below[: len(statement)] != proposal.tokens[statement.start : statement.stop]:
        return False
    context, buffer = proposal.context, proposal.context.buffer
    there = enumerate(statement, context.cursor.below + len(context.below) - len(below))
    return all(buffer.text[buffer.starts[it] : buffer.ends[it]] == proposal.spelling(at) for it, at in there)
