"""The Language Server Protocol edge: one conversation with an editor, on pygls."""
