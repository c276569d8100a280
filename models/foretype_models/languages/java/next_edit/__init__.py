"""The next edits that need Java's binder: refactorings, and the check of a repeated edit."""
