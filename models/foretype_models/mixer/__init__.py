"""Gathers what each expert says about each candidate, and weighs it by context."""
