"""Java's rules for a candidate word: whether it can stand at the cursor, and what it means.

The models rank; these rules decide. Where something is unknown, they remove nothing.
"""
