"""Bounds that keep the analysis quick on any input."""

MAX_NESTING = 100
"""Brackets, type arguments or types inside one another. A few thousand cost tree-sitter gigabytes."""

MAX_HEADER_LENGTH = 20_000
"""Characters in one declaration without its comments and body. A longer one is skipped."""

MAX_CHAIN = 80
"""Steps followed to find the type of one expression, well within Python's stack."""

MAX_ANCESTORS = 100
MAX_TYPE_DEPTH = 6
"""Levels of type arguments that are kept."""

MAX_NEARBY = 120

MAX_DECLARATION_TOKENS = 20_000
"""From the start of a declaration to the cursor, without the blocks that have closed."""

MAX_GHOST_TOKENS = 40
MAX_CACHED_NAMES = 20_000


class TooDeepError(Exception):
    """The text is past one of these limits, or its types inherit in a circle."""
