"""NumPy array types, and the file format in which arrays are stored."""
