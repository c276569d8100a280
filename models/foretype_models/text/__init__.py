"""Source text as tokens: the `Language` interface, a changing buffer, spacing, the pieces of names."""
