"""Java's rules for a candidate word: whether it can stand at the cursor, what it means, and how it ranks.

The models rank; these rules decide. Where something is unknown, they remove nothing.
"""
