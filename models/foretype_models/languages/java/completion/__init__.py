"""Java's list: the words that its rules allow, with their brackets and imports."""
