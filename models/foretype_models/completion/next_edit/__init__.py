"""Next edit: turns the user's recent edits into rules, and finds the next place where one applies."""
