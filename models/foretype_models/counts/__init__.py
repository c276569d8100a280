"""N-gram counts, nested by file, directory and project."""
