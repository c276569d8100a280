"""Measures what the pretrained model costs: a line's time beside llama.cpp, the list's delay, and memory."""
