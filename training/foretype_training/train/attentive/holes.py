"""How much of the code after a token is missing when it is predicted, as it would be while typing."""

import numpy as np

from foretype_models.tensors.arrays import Integers

# Where the code below takes up: nowhere, after the statement, at the end of the block, at the end of the
# member, at the bracket that the editor has closed, or a few tokens on.
_SHARES = (0.33, 0.37, 0.08, 0.10, 0.04, 0.08)
_MEMBER_DEPTH = 2  # the braces of a class and of its method
_SHORT_HOLE = 12  # tokens


def draw_holes(tokens: list[str], random: np.random.Generator) -> Integers:
    """For each token, the index where the code below takes up, or the file's length for nowhere."""
    size = len(tokens)
    statement, blocks, brackets = size, [size], [size]
    ends = []
    for at in range(size - 1, -1, -1):
        token = tokens[at]
        if token in (";", "{", "}"):
            statement, brackets = at + 1, [at + 1]
        ends.append((size, statement, blocks[-1], blocks[: _MEMBER_DEPTH + 1][-1], brackets[-1]))
        if token in ("}", ")"):
            (blocks if token == "}" else brackets).append(at)
        elif token in ("{", "(") and len(closers := blocks if token == "{" else brackets) > 1:
            closers.pop()
    short = np.arange(size) + random.integers(1, _SHORT_HOLE, size)
    choices = np.column_stack([np.array(ends[::-1]), np.minimum(short, size)])
    return choices[np.arange(size), random.choice(len(_SHARES), size, p=_SHARES)]
