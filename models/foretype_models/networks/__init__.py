"""The neural networks, each in a folder of its own, and what they share."""
