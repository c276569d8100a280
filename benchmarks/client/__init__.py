"""The LSP client of the benchmarks and the tests, and the server process that it talks to."""
