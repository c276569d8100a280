"""Names that cross languages: files declare names of some kinds, and places in other files refer to them."""
