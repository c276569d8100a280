"""Ghost text: the rest of the line, for as many tokens as the mixer is sure of."""
