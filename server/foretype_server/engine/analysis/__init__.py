"""Runs `similar`, `embed`, `surprise` and `sample` on files on disk."""
