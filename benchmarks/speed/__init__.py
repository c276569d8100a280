"""Types the same keys into Foretype, jdtls and an empty server. docs/benchmark.md has the method."""
