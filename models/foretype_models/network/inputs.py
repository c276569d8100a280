"""What the attentive network is given of a file, in training and in serving alike.

Its memory has a slot for each name that it has read. Beside a slot's learned key, it is told how the slot
relates to the cursor: where it lies, and whether the same code comes before both.
"""

from collections.abc import Sequence

from foretype_models.text.tokens import START, is_name
from foretype_models.text.typed_tokens import TypedTokens

ELSEWHERE, BELOW, DISTANCE, MATCHES = range(4)  # rows of the relations; a row for each match key follows
MATCH_DEPTHS = (1, 2, 3, 6)  # the first match keys are the last so many tokens
MATCH_KEYS = len(MATCH_DEPTHS) + 4
RELATIONS = MATCHES + MATCH_KEYS
FARTHEST = 384  # names; the distance of a slot counts up to this
_LOOK_BACK = 48  # tokens
_LONGEST_IMPORT = 64  # tokens


def header_of(stem: str, tokens: Sequence[str]) -> tuple[list[str], int]:
    """The short form of a file's package and imports, and how many of its tokens that stands for.

    It is START, the file's name, the simple name of each import, and `;`.
    """
    header, end = [START, stem if stem and is_name(stem) else "_"], 0
    while end < len(tokens) and tokens[end] in ("package", "import"):
        statement = tokens[end : end + _LONGEST_IMPORT]
        if ";" not in statement:
            break
        length = statement.index(";")
        if statement[0] == "import" and is_name(statement[length - 1]):
            header.append(statement[length - 1])
        end += length + 1
    return [*header, ";"], end


def match_keys(typed: TypedTokens, at: int) -> tuple[int, ...]:
    """Hashes of what comes before index `at`. Places that agree in one tend to go on alike.

    They are of the last tokens; of the last two and four with each variable replaced by its type; of the
    last name; and of the name that last followed the same token, such as the previous member used.
    """
    tokens = typed.tokens[max(at - _LOOK_BACK, 0) : at]
    last = tokens[-4:]
    types = typed.types[max(at - 4, 0) : at]
    general = tuple(token if it[0] == START else it[0] for token, it in zip(last, types, strict=True))
    last_name = sibling = ""
    for back in range(len(tokens) - 1, 0, -1):
        if (not last_name or tokens[back - 1] == last[-1]) and is_name(tokens[back]):
            last_name = last_name or tokens[back]
            if tokens[back - 1] == last[-1]:
                sibling = tokens[back]
                break
    return *gram_keys(tokens, len(tokens)), *map(
        hash, (general[-2:], general, last_name, (last[-1], sibling))
    )


def gram_keys(tokens: list[str], at: int) -> list[int]:
    """The first of `match_keys`, which need nothing but the last few tokens."""
    last = tuple(tokens[max(at - MATCH_DEPTHS[-1], 0) : at])
    return [hash(last[-depth:]) for depth in MATCH_DEPTHS]
