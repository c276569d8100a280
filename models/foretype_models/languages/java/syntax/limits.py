"""Bounds that keep the analysis quick on any input."""

MAX_HEADER_LENGTH = 20_000
"""Characters in one declaration without its comments and body. A longer one is skipped."""

MAX_DECLARATIONS = 50_000
MAX_IMPORTS = 2_000
"""In one file. Those that follow are passed over."""

MAX_NAME_LENGTH = 2_000
"""Characters in a qualified name, which each type declared under it repeats."""

MAX_CHAIN = 80
"""Steps followed to find the type of one expression, well within Python's stack."""

MAX_ANCESTORS = 100
MAX_TYPE_DEPTH = 6
"""Levels of type arguments that are kept."""

MAX_NEARBY = 120

MAX_DECLARATION_LENGTH = 200_000
"""Characters from the start of a declaration to the cursor."""

MAX_STATEMENTS = 1_500
"""Statements among those, less the ones in closed blocks."""

MAX_DECLARATION_TOKENS = 5_000
"""Tokens among those, less closed blocks and statements that declare nothing."""

MAX_GHOST_TOKENS = 200
MAX_CACHED_NAMES = 20_000
