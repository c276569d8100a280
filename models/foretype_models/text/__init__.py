"""Source text as tokens: the lexer, a changing buffer, spacing, the pieces of names, matching a prefix."""
