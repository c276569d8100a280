"""Fine-tunes a copy of the network on one project. `state` and `seen_spans` need no torch."""
