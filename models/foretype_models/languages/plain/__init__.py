"""What the languages without a binder share: their tokens, their privacy, their experts and their list."""
