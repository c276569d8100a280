"""Where a recurrent model starts to read a long file."""

ANCHOR_STRIDE = 512


def anchor_of(tokens_above: int) -> int:
    """The token at which a recurrent network starts to read.

    It lies 512 to 1,024 tokens back and moves in strides, so cached states hold for many keystrokes.
    """
    return max(tokens_above // ANCHOR_STRIDE - 1, 0) * ANCHOR_STRIDE
