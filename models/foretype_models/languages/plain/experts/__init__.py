"""The experts that only plain languages have."""
