"""An LSTM that generates a name from its pieces, or copies a recent one with a pointer."""
