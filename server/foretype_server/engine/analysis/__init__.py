"""Finds the files that `similar`, `embed`, `surprise` and `sample` read. No learned state is touched."""
