"""The experts that only Java has, since they read its declarations and conventions."""
