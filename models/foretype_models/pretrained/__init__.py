"""A pretrained model that drafts text: its prompt, its runtime, and the client of a local server."""
