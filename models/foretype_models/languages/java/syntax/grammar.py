"""Says how far a run of tokens could be the start of a Java file, by tree-sitter's grammar."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile

from tree_sitter import Node, Parser

from foretype_models.languages.java.syntax.headers import JAVA
from foretype_models.text.tokens import CHARACTER, KEYWORDS, NUMBER, STRAY, STRING, is_name

_SPELLINGS = {STRING: '""', CHARACTER: "'x'", NUMBER: "2", STRAY: "#"}
_JOINED = {(">", ">"), (">", ">="), ("@", "interface"), ("non", "-"), ("-", "sealed")}  # one token there
_KEYWORDS = {it.encode() for it in KEYWORDS} - {b"default"}  # it reads that as a name in `case null, default`
_STATEMENTS = (
    "assignment_expression",
    "update_expression",
    "method_invocation",
    "object_creation_expression",
)


def viable_length(tokens: Sequence[str]) -> int:
    """How many of the tokens come before the first that no Java could go on with."""
    pairs = pairwise(["", *tokens, "}"])  # the brace lets the parser finish the last statement
    spelt = [" " * (pair not in _JOINED) + _spelling(pair[1]) for pair in pairs]
    log, parser = list[str](), Parser(JAVA)
    parser.logger = lambda _, message: log.append(message)
    tree = parser.parse("".join(spelt).encode())
    # A tree shows the cheapest repair, which may lie far from the error. Only the log says where it stuck.
    steps = (it for it in takewhile(lambda it: not it.startswith("resume"), log) if it.startswith("process"))
    stuck = max(int(it.rpartition("col:")[2]) for it in steps)
    return min(
        bisect_right(list(accumulate(map(len, spelt))), min([stuck, *_refused(tree.root_node)])), len(tokens)
    )


def _spelling(token: str) -> str:
    return "x" if is_name(token) and not token.isascii() else _SPELLINGS.get(token, token)


def _refused(root: Node) -> Iterator[int]:
    """The offsets of what this grammar allows and Java's does not: `a + b;`, or a keyword as a name."""
    nodes = [root]
    for node in nodes:
        nodes += node.named_children
        if node.type in ("identifier", "type_identifier") and node.text in _KEYWORDS:
            yield node.start_byte
        elif node.type == "expression_statement" and not node.has_error:
            is_a_result = node.prev_sibling is not None and node.prev_sibling.type == "->"
            if not is_a_result and node.children[0].type not in _STATEMENTS:
                yield node.children[-1].start_byte
