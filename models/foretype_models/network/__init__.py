"""The LSTM: its vocabulary, its file, its torch form for learning and its NumPy form for serving."""
